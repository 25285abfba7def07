import { expect, test, type Window } from '../support/app.ts';
import { checkScreen, setTheme } from '../support/screens.ts';
import { paneOf, widthOf } from '../support/split.ts';
import { workByKeyboard } from '../support/working-day.ts';
import { isAlive } from '../support/world.ts';

const titleOf = (app: Window) => app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.title);

async function openBeside(app: Window, title: string) {
  await app.rowMenu(title, 'Open beside');
  await expect(paneOf(app, title).composer).toBeFocused();
}

test('two chats run side by side, are answered, and one is reviewed and archived, all by keyboard', async ({
  world,
  app,
}) => {
  await workByKeyboard(app, world);
});

test('each pane has its own composer, queue and turn, and keys act on the focused one alone', async ({
  world,
  launch,
}) => {
  world.seed('a', ['Hi', 'From Apples'], { title: 'Apples' });
  world.seed('p', ['Hi', 'From Pears'], { title: 'Pears' });
  const app = await launch();
  const { keyboard } = app.page;
  const [apples, pears] = [paneOf(app, 'Apples'), paneOf(app, 'Pears')];
  await app.open('Apples');
  await openBeside(app, 'Pears');
  await expect(apples.transcript).toContainText('From Apples');
  await expect(pears.transcript).toContainText('From Pears');
  await expect(pears.pane).toHaveAttribute('aria-current', 'true');
  await expect.poll(() => titleOf(app)).toBe('Pears – Petasos');

  await keyboard.type('#wait600\nQueued for pears\n');
  await keyboard.press('Control+Shift+[');
  await keyboard.type('#wait600\nhalf a thought');
  await expect(apples.button('Stop')).toBeVisible();
  await expect(pears.queue).toContainText('Queued for pears');
  await expect(apples.queue).toBeHidden();
  await expect(apples.composer).toHaveValue('half a thought');
  await expect(pears.composer).toHaveValue('');
  await expect.poll(() => titleOf(app)).toBe('Apples – Petasos');

  await keyboard.press('Escape');
  await expect(apples.button('Stop')).toBeHidden();
  await expect(pears.button('Stop')).toBeVisible();

  await pears.transcript.getByText('From Pears').click();
  await expect(pears.pane).toHaveAttribute('aria-current', 'true');
  await expect(apples.composer).not.toBeFocused();
  await keyboard.press('Control+f');
  await expect(pears.pane.getByRole('search')).toBeVisible();
  await expect(apples.pane.getByRole('search')).toBeHidden();
  await keyboard.type('From');
  await keyboard.press('Control+Shift+[');
  await keyboard.press('Control+f');
  await keyboard.type('Apples');
  const marked = () => app.page.evaluate(() => [...(CSS.highlights.get('found-current') ?? [])].map(String));
  await expect.poll(marked).toEqual(['From', 'Apples']);
  await keyboard.press('Escape');
  await expect.poll(marked).toEqual(['From']);

  await keyboard.press('Control+Shift+]');
  await keyboard.press('Control+Shift+w');
  await expect(app.composer).toBeFocused();
  await expect(app.composer).toHaveValue('half a thought');
  await expect(app.row('Pears')).toContainText('Working');
});

test('the panes, their widths and the focus come back after a restart, and a deleted chat loses its pane', async ({
  world,
  launch,
}) => {
  world.seed('a', ['Hi', 'From Apples'], { title: 'Apples' });
  world.seed('p', ['Hi', 'From Pears'], { title: 'Pears' });
  const first = await launch();
  await first.open('Apples');
  await openBeside(first, 'Pears');
  const even = await widthOf(paneOf(first, 'Apples').pane);
  await first.page.getByRole('separator', { name: 'Resize chats' }).press('ArrowRight');
  await expect.poll(() => widthOf(paneOf(first, 'Apples').pane)).toBeGreaterThan(even + 20);
  const chosen = await widthOf(paneOf(first, 'Apples').pane);
  await paneOf(first, 'Pears').composer.fill('A draft');
  await paneOf(first, 'Apples').composer.click();
  await expect.poll(() => titleOf(first)).toBe('Apples – Petasos');
  await first.quit();

  const app = await launch({ again: true });
  await expect(app.main.getByRole('heading', { level: 1 })).toHaveText(['Apples', 'Pears']);
  await expect(paneOf(app, 'Apples').composer).toBeFocused();
  await expect(paneOf(app, 'Pears').composer).toHaveValue('A draft');
  await expect(paneOf(app, 'Pears').transcript).toContainText('From Pears');
  await expect.poll(async () => Math.abs((await widthOf(paneOf(app, 'Apples').pane)) - chosen)).toBeLessThan(3);

  for (const title of ['Pears', 'Apples']) {
    await app.row(title).getByRole('button').first().click();
    await expect(paneOf(app, title).composer).toBeFocused();
  }
  await app.palette('Delete chat');
  await app.button('Delete').click();
  await expect(app.main.getByRole('heading', { level: 1 })).toHaveText(['Pears']);
  await expect(app.composer).toBeFocused();
});

test('a terminal belongs to its chat, runs on out of view, follows the theme, and ends with the chat', async ({
  world,
  launch,
}) => {
  world.seed('a', ['Hi', 'From Apples'], { title: 'Apples' });
  world.seed('p', ['Hi', 'From Pears'], { title: 'Pears' });
  const app = await launch();
  const { keyboard } = app.page;
  const shell = async (name: string) => {
    await keyboard.press('Control+Backquote');
    const here = app.page.locator('[data-focused=true]');
    await here.getByRole('button', { name: 'Launch' }).click();
    await app.choose('Shell');
    await expect(here.locator('.xterm-rows')).toContainText(/[$#] /);
    await keyboard.type(`echo $$ > ~/${name}; echo shell-of-"${name}"\n`);
    await expect(here).toContainText(`shell-of-${name}`);
  };
  await app.open('Apples');
  await shell('apples');
  await app.open('Pears');
  await expect(app.composer).toBeFocused();
  await expect(app.terminal).toBeHidden();
  await shell('pears');
  await expect(app.terminal).not.toContainText('apples');

  await app.rowMenu('Apples', 'Open beside');
  const [apples, pears] = [paneOf(app, 'Apples'), paneOf(app, 'Pears')];
  await expect(apples.terminal).toContainText('shell-of-apples');
  await expect(apples.pane.locator('.xterm-helper-textarea')).toBeFocused();
  await keyboard.press('Control+Shift+]');
  await keyboard.type('echo $((6*7))rd\n');
  await expect(pears.terminal).toContainText('42rd');
  await expect(apples.terminal).not.toContainText('42rd');

  for (const [theme, text] of [
    ['light', 'rgb(33, 30, 26)'],
    ['dark', 'rgb(239, 235, 228)'],
  ] as const) {
    await setTheme(app, theme);
    await expect(apples.terminal).toHaveCSS('color', text);
    await checkScreen(app, `terminals-${theme}`);
  }

  const pid = (name: string) => Number(world.read(name));
  await app.rowMenu('Apples', 'Delete');
  await app.button('Delete').click();
  await expect.poll(() => isAlive(pid('apples'))).toBe(false);
  expect(isAlive(pid('pears'))).toBe(true);
});

test('as the window narrows, side panes give way first, and a chat keeps 520 px', async ({ world, launch }) => {
  world.seed('a', ['Hi', 'From Apples'], { title: 'Apples of every kind, and where in the world they grow' });
  world.seed('p', ['Hi', 'From Pears'], { title: 'Pears' });
  const app = await launch();
  await app.open('Apples of every kind, and where in the world they grow');
  const shown = async () => [await app.sessions.isVisible(), await app.inspector.isVisible()];
  for (const [width, sides] of [
    [1400, [true, true]],
    [1000, [true, true]],
    [960, [true, false]],
    [900, [true, false]],
    [730, [true, false]],
    [700, [false, false]],
    [480, [false, false]],
    [1400, [true, true]],
  ] as const) {
    await app.resize(width, 800);
    await expect.poll(shown, `at ${width} px`).toEqual(sides);
    await expect.poll(() => widthOf(app.main)).toBeGreaterThanOrEqual(Math.min(520, width));
    expect(await widthOf(app.main.getByRole('heading', { level: 1 }))).toBeGreaterThan(130);
  }
  await expect.poll(() => widthOf(app.sessions)).toBe(264);

  await app.resize(900, 800);
  await app.button('Inspector pane').click();
  await expect.poll(shown).toEqual([false, true]);
  await app.page.keyboard.press('Control+b');
  await expect.poll(shown).toEqual([true, false]);

  await app.resize(1400, 800);
  await openBeside(app, 'Pears');
  await expect.poll(shown).toEqual([true, false]);
  await app.resize(1100, 800);
  await expect.poll(shown).toEqual([false, false]);
  for (const title of ['Apples', 'Pears']) expect(await widthOf(paneOf(app, title).pane)).toBeGreaterThanOrEqual(520);
  await app.page.keyboard.press('Control+b');
  await expect(app.button('Back to chat')).toBeFocused();
  await checkScreen(app, 'list-over-split');
  await app.page.keyboard.press('Escape');
  await expect(paneOf(app, 'Pears').composer).toBeFocused();

  await app.resize(480, 700);
  await expect(app.transcript).toHaveText(/From Pears/);
  await expect(app.composer).toBeFocused();
  await app.page.getByRole('group', { name: 'Open chats' }).getByRole('button', { name: 'Apples' }).click();
  await expect(app.transcript).toHaveText(/From Apples/);
  await expect(app.composer).toBeFocused();
  for (const width of [480, 1400])
    for (const theme of ['light', 'dark'] as const) {
      await app.resize(width, 800);
      await setTheme(app, theme);
      await checkScreen(app, `split-${theme}-${width}`);
    }
});
