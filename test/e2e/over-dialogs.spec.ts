import { expect, test } from '../support/app.ts';

test('neither a menu nor a shortcut replaces a half-filled form, and zoom still works', async ({ app }) => {
  await app.ready();
  await app.menu('servers');
  await app.button('Add a server').click();
  const destination = app.page.getByLabel('SSH destination');
  await destination.fill('half');

  await app.menu('palette');
  await expect(app.page.getByText('Close the open dialog first.')).toBeVisible();
  // macOS gives the menu each key that the page leaves unhandled.
  const unhandled = await app.page.evaluateHandle(() => {
    const keys: string[] = [];
    addEventListener('keydown', (event) => event.defaultPrevented || event.key === 'Control' || keys.push(event.key));
    return keys;
  });
  for (const key of ['k', 'a', '=']) await destination.press(`Control+${key}`);
  expect(await unhandled.jsonValue()).toEqual(['a']);
  await expect.poll(() => app.page.evaluate(() => devicePixelRatio)).toBeGreaterThan(1);
  await expect(destination).toHaveValue('half');
});
