import { expect } from '../support/app.ts';
import { setTheme } from '../support/screens.ts';
import { paneOf } from '../support/split.ts';
import { workByKeyboard } from '../support/working-day.ts';
import { test } from './real.ts';

for (const [name, options] of Object.entries({ plain: {}, 'extended, over SSH': { extended: true, overSsh: true } })) {
  test.describe(name, () => {
    test.use(options);

    test('two chats run side by side by keyboard', async ({ world, launch }) => {
      await workByKeyboard(await launch(), world);
    });
  });
}

test("Hermes's own terminal runs beside a chat, in both themes", async ({ launch }) => {
  const app = await launch();
  await setTheme(app, 'light');
  await app.ask('Hello');
  await app.page.keyboard.press('Control+Shift+N');
  await app.page.keyboard.press('Control+Backquote');
  await expect(paneOf(app, 2).terminal).toContainText('❯');
  await app.page.keyboard.type('From the terminal\n');
  await expect(paneOf(app, 2).terminal).toContainText('You said: From the terminal');
  await expect(paneOf(app, 1).transcript).not.toContainText('From the terminal');
  for (const theme of ['light', 'dark'] as const) {
    await setTheme(app, theme);
    await app.page.screenshot({ path: test.info().outputPath(`${theme}.png`) });
  }
});
