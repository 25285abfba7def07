import { expect } from '../support/app.ts';
import { test } from '../support/use-sdk-agent.ts';

const MENUS = [
  'Model: acme:big-coder',
  'Reasoning effort: high',
  'Service tier: normal',
  'Region: Frankfurt',
  'Edit approval: Ask before edits',
];

test('each option is a menu that sets it, by mouse or by keyboard', async ({ world, app }) => {
  await app.button('Region: Frankfurt').click();
  await expect(app.page.getByRole('menuitemradio')).toHaveText(['Frankfurt', 'Stockholm', 'Tokyo']);
  await app.choose('Tokyo');
  await expect(app.button('Region: Tokyo')).toBeVisible();
  await app.button('Edit approval: Ask before edits').click();
  await app.choose('Accept edits');
  await expect(app.button('Edit approval: Accept edits')).toBeVisible();
  await app.button('Model: acme:big-coder').click();
  await app.page.getByRole('option', { name: 'acme:small-coder' }).click();

  await app.button('Model: acme:small-coder').press('Tab');
  await expect(app.button('Reasoning effort: high')).toBeFocused();
  await app.page.keyboard.press('Enter');
  await expect(app.page.getByRole('menuitemradio', { name: 'high' })).toBeFocused();
  await app.page.keyboard.press('ArrowDown');
  await app.page.getByRole('menuitemradio', { name: 'low' }).and(app.page.locator(':focus')).press('Enter');
  await expect(app.button('Reasoning effort: low')).toBeVisible();
  await expect(app.inspector.getByRole('region', { name: 'Session' })).toContainText(/Reasoning effort\s*low/);
  expect(world.received('set').map(({ params }) => params)).toEqual([
    { region: 'nrt' },
    { approval: 'Accept edits' },
    { model: 'acme:small-coder' },
    { reasoning_effort: 'low' },
  ]);
});

test('a refusal is shown and leaves the old value, and a change from elsewhere is followed', async ({ app, play }) => {
  await play({ set: { service_tier: 'fast', model: 'acme:small-coder' } }, { until: 'never' });
  await expect(app.button('Service tier: fast')).toBeVisible();
  await expect(app.button('Model: acme:small-coder')).toBeVisible();
  await app.button('Reasoning effort: high').click();
  await app.choose('low');
  await expect(app.page.locator('.toast')).toContainText(/idle|works/);
  await expect(app.button('Reasoning effort: high')).toBeVisible();
});

test('five menus, Stop and Send can all be read in the smallest window', async ({ app, play }, testInfo) => {
  await play({ until: 'never' });
  await app.resize(420, 480);
  for (const name of [...MENUS, 'Stop', 'Send']) await expect(app.button(name)).toBeInViewport({ ratio: 1 });
  const cut = await app.page
    .locator('.composer-bar .clipped')
    .evaluateAll((labels) =>
      labels.filter((label) => label.scrollWidth > label.clientWidth).map((label) => label.textContent),
    );
  expect(cut).toEqual([]);
  await app.page.screenshot({ path: testInfo.outputPath('menus.png') });
});
