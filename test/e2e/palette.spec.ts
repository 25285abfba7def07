import { expect, test } from '../support/app.ts';
import { chooseAllByKeyboard, rush } from '../support/choosing-flow.ts';
import { checkScreen, setTheme } from '../support/screens.ts';

test('the model, the effort, the mode and the folder are chosen by keyboard', async ({ world, launch }) => {
  world.extend();
  await chooseAllByKeyboard(await launch(), world);
});

test('any chat opens by its name, and no key after a choice is lost', async ({ world, launch }) => {
  const day = 24 * 60 * 60;
  for (let index = 0; index < 60; index++) world.seed(`new${index}`, ['Hi', 'Hello'], { title: `Planning ${index}` });
  world.seed('old', ['Hi', 'An old answer'], { title: 'Plan', at: Date.now() / 1000 - 400 * day });
  world.seed('cafe', ['Hi', 'Bonjour'], { title: 'Café 東京の計画', at: Date.now() / 1000 - 300 * day });
  world.db.sqlite.prepare("UPDATE sessions SET archived = 1 WHERE id = 'cafe'").run();
  const app = await launch();
  const first = app.page.getByRole('option').first();
  await app.row('Planning 59').waitFor();

  await rush(app, 'Control+p', 'plan\nGo on\nAnd');
  await app.finished('You said: Go on');
  await expect(app.transcript).toContainText('An old answer');
  await expect(app.composer).toHaveValue('And');

  await rush(app, 'Control+k', 'rename\nWeek\n');
  await expect(app.main.getByRole('heading', { level: 1 })).toHaveText('Week');
  await expect(app.dialog).toBeHidden();

  await rush(app, 'Control+k', 'stop');
  await expect(first).toBeDisabled();
  await expect(first).toContainText('Hermes is not working in this chat.');
  await app.page.keyboard.type('\n on');
  await expect(app.page.locator('.toast')).toContainText('Hermes is not working in this chat.');
  await expect(app.composer).toHaveValue('And on');

  // This dialog loads on first use, and has no field.
  await rush(app, 'Control+k', 'keyboard\n!\n');
  await expect(app.dialog).toContainText('Getting around');
  await app.page.keyboard.press('Escape');
  await expect(app.composer).toHaveValue('And on!');
  expect(world.prompts()).toEqual(['Go on']);

  await rush(app, 'Control+k', 'open a chat beside\ncafe 計画');
  await expect(first).toContainText('Archived chat');
  await expect(first.locator('mark')).toHaveText(['Café', '計画'].map((word) => new RegExp(word)));
  await app.page.keyboard.type('\nHere');
  await expect(app.transcript.last()).toContainText('Bonjour');
  await expect(app.composer.last()).toHaveValue('Here');
  await rush(app, 'Control+Shift+o', '\nThird');
  await expect(app.composer.last()).toHaveValue('Third');
  // The window has room for two, and the new chat is beside the one that had the focus.
  await expect(app.composer.first()).toHaveValue('Here');
});

test('the palette, its lists and the shortcuts pass axe in both themes, wide and narrow', async ({ world, launch }) => {
  world.extend();
  world.seed('a', ['Hi', 'Hello'], { title: 'Compare the models on the long list of parsers and of their callers' });
  const app = await launch();
  await app.ready();
  for (const [width, height, theme] of [
    [1400, 860, 'light'],
    [480, 520, 'dark'],
  ] as const) {
    await app.resize(width, height);
    await setTheme(app, theme);
    for (const [name, shortcut, words, shown] of [
      ['palette', 'Control+k', 'comp', 'Compare the models'],
      ['models', 'Control+Shift+m', '', 'scripted-coder'],
      ['folders', 'Control+o', '', 'Choose a folder'],
      ['shortcuts', 'Control+/', '', 'Choose the model…Ctrl+Shift+M'],
    ] as const) {
      await rush(app, shortcut, words);
      await expect(app.dialog).toContainText(shown);
      await expect(app.dialog).toBeInViewport({ ratio: 0.99 });
      await checkScreen(app, `${name}-${width}-${theme}`, '.dialog');
      await app.page.keyboard.press('Escape');
      await expect(app.composer).toBeFocused();
    }
  }
});
