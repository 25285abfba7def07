import { expect, test, type Window } from '../support/app.ts';

const search = (app: Window) => app.page.getByRole('combobox', { name: 'Search models' });
const models = (app: Window) => app.page.getByRole('listbox', { name: 'Models' });

test('model and effort are chosen by keyboard in a stored chat, before its agent has loaded', async ({
  world,
  launch,
}) => {
  world.extend();
  const first = await launch();
  await first.ask('One');
  await first.quit();

  const app = await launch({ again: true });
  await app.button('Model: scripted').press('Enter');
  await expect(models(app).getByRole('group')).toHaveText([/^Custom endpoint/, /^Studio/, /^Acme/]);
  await expect(models(app).getByRole('option', { selected: true })).toHaveText('scripted');
  await app.page.keyboard.press('Escape');
  await expect(app.button('Model: scripted')).toBeFocused();
  await app.page.keyboard.press('Enter');
  await expect(search(app)).toBeFocused();
  await app.page.keyboard.type('STUDIO cod');
  await expect(models(app).getByRole('option')).toHaveText(['scripted-coder']);
  await app.page.keyboard.press('Enter');
  await expect(app.button('Model: scripted-coder')).toBeFocused();
  await app.button('Reasoning effort: default').press('Enter');
  await app.page.getByRole('menuitemradio', { name: 'low' }).press('Enter');
  await expect(app.button('Reasoning effort: low')).toBeVisible();
  expect([world.received('session/load'), world.received('_petasos/models').length]).toEqual([[], 1]);

  await app.ask('Two');
  expect(world.model.calls().at(-1)!.model).toBe('scripted-coder');
  expect(world.received('session/set_config_option').map(({ params }) => params.value)).toEqual(['low']);

  await app.button('Model: scripted-coder').click();
  await models(app).getByRole('option', { name: 'scripted-plain' }).click();
  await expect(app.button('Model: scripted-plain')).toBeVisible();
  await app.button('Reasoning effort: low').click();
  await expect(app.page.getByRole('menu')).toHaveAccessibleDescription(/sends no effort to this model/);
});

test('defaults are set in Settings, and reach new chats only', async ({ world, launch }) => {
  world.extend();
  const app = await launch();
  await app.ask('One');
  await app.button('Settings').click();
  await app.button("Default model: As Hermes's config").click();
  await models(app).getByRole('option', { name: 'scripted-coder' }).click();
  await expect(app.button('Default model: scripted-coder')).toBeVisible();
  await app.page.getByLabel('Default effort').selectOption('high');
  await app.page.getByRole('combobox', { name: 'Default mode' }).selectOption('Accept Edits');
  await expect(app.page.getByRole('combobox', { name: 'Default mode' })).toHaveValue('accept_edits');
  await app.button('Close').click();
  await expect(app.button('Reasoning effort: default')).toBeVisible();

  await app.button('New chat').click();
  await app.ask('Two');
  for (const name of ['Model: scripted-coder', 'Reasoning effort: high', 'Edit approval: Accept Edits'])
    await expect(app.button(name)).toBeVisible();
  expect(world.model.calls().map(({ model }) => model)).toEqual(['scripted', 'scripted-coder']);
});

test('without the extension, both controls say what is missing and any model can be typed', async ({ world, app }) => {
  await app.button('Reasoning effort: unavailable').click();
  await expect(app.page.getByRole('menu')).toHaveAccessibleDescription(/needs Petasos's extension.*wrapper/);
  await app.page.keyboard.press('Escape');
  await app.button('Model: scripted').click();
  await expect(models(app).getByRole('option')).toHaveText(['scripted', 'scripted-large']);
  await expect(app.dialog).toContainText(/Other providers may be missing.*wrapper/);
  await search(app).fill('custom:unlisted');
  await expect(models(app).getByRole('option')).toHaveText(['Use “custom:unlisted”']);
  await app.page.keyboard.press('Enter');
  await expect(app.button('Model: unlisted')).toBeVisible();
  await app.ask('Hi');
  expect(world.model.calls().at(-1)!.model).toBe('unlisted');
});
