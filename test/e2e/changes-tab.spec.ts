import { chmodSync, existsSync, readdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator, TestInfo } from '@playwright/test';
import axe from 'axe-core';
import { expect, test, type Window } from '../support/app.ts';
import { changesTabOf } from '../support/changes-tab.ts';
import { fileTabOf } from '../support/file-tab.ts';
import { noisePng } from '../support/images.ts';
import { runJob } from '../support/job.ts';
import type { World } from '../support/world.ts';

type Files = Record<string, string | Uint8Array>;

const END = { answer: { stopReason: 'end_turn' } };

function writeAll(world: World, files: Files) {
  for (const [path, content] of Object.entries(files)) world.write(`project/${path}`, content);
}

/** Runs a turn during which the folder changes, as it would by a command. */
async function turn(app: Window, world: World, prompt: string, change: Files | (() => void)) {
  world.faults({ turns: { [prompt]: [{ say: `${prompt} begins` }, { until: prompt }, { say: ' and ends' }, END] } });
  await app.send(prompt);
  await expect(app.transcript).toContainText(`${prompt} begins`);
  if (typeof change === 'function') change();
  else writeAll(world, change);
  world.release(prompt);
  await app.finished(`${prompt} begins and ends`);
}

/** Opens the tab on a turn that made these files out of those. */
async function reviewed(launch: () => Promise<Window>, world: World, before: Files, change: Files | (() => void)) {
  writeAll(world, before);
  const app = await launch();
  await app.resize(1440, 900);
  await turn(app, world, 'Change', change);
  await app.page.keyboard.press('Control+Shift+G');
  const tab = changesTabOf(app);
  await expect(tab.cursor).toBeVisible();
  await expect(tab.button('Undo turn')).toBeEnabled();
  return { app, tab };
}

const numbered = (count: number, ...changed: number[]) =>
  Array.from({ length: count }, (_, n) => `const v${n + 1} = ${changed.includes(n + 1) ? "'new'" : n + 1};\n`).join('');

const colourOf = (words: Locator) => words.evaluate((element) => getComputedStyle(element).color);
const topOf = async (element: Locator) => Math.round((await element.boundingBox())!.y);

async function press(app: Window, ...keys: string[]) {
  for (const key of keys) await app.page.keyboard.press(key);
}

async function look({ page, electron }: Window, testInfo: TestInfo, name: string) {
  await page.evaluate(axe.source);
  for (const theme of ['light', 'dark'] as const) {
    await electron.evaluate(({ nativeTheme }, chosen) => void (nativeTheme.themeSource = chosen), theme);
    await page.waitForFunction((chosen) => matchMedia(`(prefers-color-scheme: ${chosen})`).matches, theme);
    await page.screenshot({ path: testInfo.outputPath(`${name}-${theme}.png`) });
    const { violations } = await page.evaluate(() => (window as unknown as { axe: typeof axe }).axe.run('.side-pane'));
    const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 160)}`));
    expect.soft(found, `${name}, ${theme}`).toEqual([]);
  }
}

test('Review opens a job’s changes, highlighted, in a wide pane', async ({ app }, testInfo) => {
  const tab = changesTabOf(app);
  await tab.open();
  await expect(tab.panel).toContainText('No changes yet');
  await look(app, testInfo, 'empty');
  await app.page.getByRole('tab', { name: 'Inspector' }).click();
  await runJob(app);
  await app.button('Review').click();
  await expect(tab.scope).toHaveText('This turn');
  await expect(tab.cursor).toBeVisible();
  expect((await tab.panel.boundingBox())!.width).toBeGreaterThan(550);
  await expect(tab.head).toHaveText('5 files +27');
  await expect(tab.panel.locator('.diff-text [style]').first()).toBeVisible();
  await look(app, testInfo, 'job');
});

test('a command’s changes are listed, and the turn is undone and redone', async ({ world, launch }) => {
  writeAll(world, { 'old.txt': 'It moves.\n', 'gone.txt': 'It goes.\n' });
  const app = await launch();
  const tab = changesTabOf(app);
  await app.ask('#shelledit', 'The shell has changed the files.');
  await app.palette('Review changes');
  await expect(tab.head).toHaveText('4 files +1 −1');
  await expect(tab.file('gone.txt')).toContainText(/deleted.*It goes\./);
  await expect(tab.file('made.bin')).toContainText(/new · 2 bytes.*A binary file/);
  await expect(tab.file('moved.txt')).toContainText('renamed from old.txt');
  await expect(tab.line('delta').locator('[data-mark="+"]')).toBeVisible();

  await tab.button('Undo turn').focus();
  await app.page.keyboard.down('Enter');
  await expect(tab.button('Redo turn')).toBeFocused();
  await tab.button('Redo turn').evaluate((button) => {
    button.addEventListener('click', () => button.setAttribute('data-clicked', ''));
  });
  await app.page.keyboard.down('Enter');
  await app.page.keyboard.up('Enter');
  await expect(tab.panel.locator('[data-clicked]')).toHaveCount(0);
  expect(readdirSync(world.project).sort()).toEqual(['gone.txt', 'notes.txt', 'old.txt']);
  await expect(tab.file('made.bin')).toContainText('Undone');
  await tab.button('Redo made.bin').press('Enter');
  await expect(tab.button('Undo made.bin')).toBeFocused();
  expect(existsSync(join(world.project, 'made.bin'))).toBe(true);
  await tab.button('Redo turn').press('Enter');
  await expect(tab.panel.getByText('Undone')).toHaveCount(0);
  expect(readdirSync(world.project).sort()).toEqual(['made.bin', 'moved.txt', 'notes.txt']);
});

test('every kind of change can be seen', async ({ world, launch }, testInfo) => {
  const at = (path: string) => join(world.project, path);
  const long = 'x'.repeat(400_000);
  const before = {
    'a.png': noisePng(120, 80),
    'blank.py': '\tone\ntwo\n',
    'ends.txt': 'same\r\nlast\n',
    'long.js': `${long} old ${long}\n`,
    'run.sh': 'true\n',
  };
  const { app, tab } = await reviewed(launch, world, before, () => {
    writeAll(world, {
      'a.png': noisePng(60, 90),
      'b\u202Etxt.js': 'pay(\u202Eevil);\n',
      'blank.py': '    one\ntwo  \n',
      'ends.txt': 'same\nlast',
      'long.js': `${long} new ${long}\n`,
    });
    chmodSync(at('run.sh'), 0o755);
    symlinkSync('notes.txt', at('link'));
  });
  await expect(tab.file('a.png')).toContainText(/before120 × 80.*after60 × 90/);
  await expect(tab.file('b\u202Etxt.js')).toContainText(/bU\+202Etxt\.js.*pay\(U\+202Eevil\)/);
  await expect(tab.file('blank.py').locator('del [data-blank=tab]')).toHaveCount(1);
  await expect(tab.file('blank.py').locator('ins [data-blank=space]')).toHaveCount(2);
  await expect(tab.file('ends.txt').locator('.diff-note')).toHaveText(['CRLF', 'LF', 'LF', 'No newline at the end']);
  await expect(tab.file('link')).toContainText(/new · link.*notes\.txt$/);
  await tab.file('b\u202Etxt.js').getByRole('button', { name: 'Comment on line 1' }).click();
  await tab.panel.getByRole('textbox').fill('Why?');
  await expect(app.page.getByRole('region', { name: 'Comments' })).toContainText('on bU+202Etxt.js goes');
  await tab.button('Remove comment').click();
  await look(app, testInfo, 'kinds');
  await tab.list.press('End');
  await expect(tab.file('run.sh')).toContainText('mode 644 → 755');
  await expect(tab.file('long.js').locator('ins')).toHaveText('new');
  expect((await tab.file('long.js').textContent())!.length).toBeLessThan(5000);
  await look(app, testInfo, 'long');
});

test('a change in the middle of a long comment has a comment’s colour', async ({ world, launch }) => {
  const code = (word: string) =>
    `/* opening\n${'return 1;\n'.repeat(50)}const ${word}\n${'more\n'.repeat(9)}*/\nlet ${word}\nreturn v = 1;\n`;
  const { tab } = await reviewed(launch, world, { 'a.js': code('old') }, { 'a.js': code('now') });
  await expect(tab.line('let now').locator('[style]', { hasText: /^let$/ })).toBeVisible();
  await expect(tab.line('return 1;').first().locator('.diff-text > span')).toHaveText(['return 1;']);
  const colourAt = (line: string) => colourOf(tab.line(line).first().locator('.diff-text [style]').first());
  expect(await colourAt('return 1;')).toBe(await colourAt('*/'));
  expect(await colourAt('return 1;')).not.toBe(await colourAt('v = 1'));
});

test('keys move between files, hunks and lines, and undo, fold and open', async ({ world, launch }, testInfo) => {
  const { app, tab } = await reviewed(
    launch,
    world,
    { 'a.js': numbered(300), 'b.js': numbered(20) },
    { 'a.js': numbered(300, 10, 200), 'b.js': numbered(20, 5) },
  );
  await press(app, 'n');
  await expect(tab.cursor).toHaveText('-const v10 = 10;');
  // The key in the place of N, on a Russian layout.
  await tab.cursor.dispatchEvent('keydown', { key: 'т', code: 'KeyN' });
  await expect(tab.cursor).toHaveText('-const v200 = 200;');
  const top = await topOf(tab.cursor);
  await press(app, 'u');
  await expect(tab.button('Redo hunk: line 200 of a.js')).toBeVisible();
  expect(world.read('project/a.js')).toBe(numbered(300, 10));
  await expect(tab.file('a.js')).toContainText('Partly undone');
  expect(await topOf(tab.cursor)).toBe(top);
  await look(app, testInfo, 'undone');
  await press(app, 'Shift+U');
  await expect(tab.button('Undo hunk: revert line 200 of a.js')).toBeVisible();
  expect(world.read('project/a.js')).toBe(numbered(300, 10, 200));

  await press(app, 'k', 'k', 'k', 'ArrowUp');
  await expect(tab.cursor).toContainText('183 unchanged lines');
  await press(app, 'Enter');
  await expect(tab.cursor).toContainText('143 unchanged lines');
  await press(app, 'Shift+N');
  await expect(tab.cursor).toContainText('b.js');
  await press(app, 'Shift+P', 'x');
  await expect(tab.cursor.getByRole('button', { name: /^a\.js/, expanded: false })).toBeVisible();
  await press(app, 'n', 'o');
  await expect(fileTabOf(app).marked).toHaveText(["const v5 = 'new';"]);
  await press(app, 'Control+Shift+G');
  await expect(tab.cursor).toHaveText('-const v5 = 5;');
  await press(app, 'Escape');
  await expect(app.composer).toBeFocused();
  await press(app, 'Control+/');
  await expect(app.dialog).toContainText(/Changes.*Next hunkN/);
});

test('comments are made by a click, a drag, Shift and a key, and stay in a fold', async ({
  world,
  launch,
}, testInfo) => {
  const { app, tab } = await reviewed(launch, world, { 'a.js': numbered(60) }, { 'a.js': numbered(60, 30) });
  const box = (lines: string) => tab.panel.getByRole('textbox', { name: `Comment on a.js, ${lines}`, exact: true });
  const write = async (lines: string, words: string) => {
    await expect(box(lines)).toBeFocused();
    await app.page.keyboard.type(`${words}\n`);
    await expect(box(lines)).toHaveValue(words);
  };
  await tab.button('Comment on old line 30').click();
  await write('old line 30', 'no keys jump: u x o');
  expect(await topOf(box('old line 30'))).toBeLessThan(await topOf(tab.line("'new'")));
  await tab.button('Comment on line 31').dragTo(tab.button('Comment on line 33'));
  await write('lines 31–33', 'Dragged');
  await tab.button('Comment on line 27').click();
  await expect(box('line 27')).toBeFocused();
  await tab.button('Comment on line 29').click({ modifiers: ['Shift'] });
  await write('lines 27–29', 'With Shift');

  await tab.button('26 unchanged lines').click();
  await tab.line('v10 =').click();
  await press(app, 'Shift+J', 'Shift+ArrowDown', 'c');
  await write('lines 10–12', 'By key');
  await tab.choose('Whole chat');
  await expect(tab.panel.getByRole('textbox')).toHaveCount(0);
  await tab.choose('This turn');
  await expect(box('lines 10–12')).toHaveValue('By key');
  await expect(tab.button('9 unchanged lines')).toBeVisible();
  await look(app, testInfo, 'comments');
  expect(world.read('project/a.js')).toBe(numbered(60, 30));
});

test('copying gives the code alone, and side by side is remembered', async ({ world, launch }, testInfo) => {
  const after = 'one\ntwo \u200B2\n\nfour\n';
  const { app, tab } = await reviewed(launch, world, { 'a.txt': 'one\ntwo\n\nfour\n' }, { 'a.txt': after });
  const copy = async (from: Locator, to: Locator) => {
    await from.click({ position: { x: 1, y: 8 } });
    await to.click({ modifiers: ['Shift'] });
    await press(app, 'Control+c');
  };
  const text = (line: string) => tab.line(line).locator('.diff-text').last();
  await copy(text('one'), text('four'));
  await expect.poll(() => app.clipboard()).toBe('one\ntwo\ntwo \u200B2\n\nfour');
  await app.button('Side by side').click();
  await expect(tab.line('two')).toHaveCount(1);
  // A click in a selection only ends it.
  await text('four').click();
  await copy(text('one'), text('four'));
  await expect.poll(() => app.clipboard()).toBe(after.trimEnd());
  await press(app, 'h', 'k', 'k', 'Shift+K', 'Control+c');
  await expect.poll(() => app.clipboard()).toBe('one\ntwo');
  await look(app, testInfo, 'split');
  await app.resize(420, 700);
  await app.menu('review');
  await expect(app.button('Side by side')).toBeInViewport({ ratio: 1 });
  await expect(tab.line('two')).toBeVisible();
  await look(app, testInfo, 'narrow');

  await app.quit();
  const again = await launch({ again: true });
  await expect(again.transcript).toContainText('and ends');
  await again.menu('review');
  await expect(again.button('Side by side')).toHaveAttribute('aria-pressed', 'true');
  await expect(changesTabOf(again).line('two')).toHaveCount(1);
});

test('the scope follows a running turn, and offers earlier turns and the whole chat', async ({
  world,
  app,
}, testInfo) => {
  const tab = changesTabOf(app);
  await turn(app, world, 'First', { 'a.txt': 'a\n' });
  await tab.open();
  await expect(tab.file('a.txt')).toBeVisible();
  const call = { toolCallId: 'a', title: 'terminal: make', kind: 'execute' };
  const steps = [
    { update: { sessionUpdate: 'tool_call', ...call } },
    { until: 'made' },
    { update: { sessionUpdate: 'tool_call_update', toolCallId: 'a', status: 'completed' } },
    { until: 'end' },
  ];
  world.faults({ turns: { Second: [...steps, { say: 'Made.' }, END] } });
  await app.send('Second');
  await expect(app.card('EXECUTE make')).toBeVisible();
  await expect(tab.panel).toContainText('Nothing has changed so far');
  writeAll(world, { 'b.txt': 'b\n' });
  world.release('made');
  await expect(tab.file('b.txt')).toBeVisible();
  await expect(tab.button('Undo turn')).toBeDisabled();
  await expect(tab.button('Undo turn')).toHaveAccessibleDescription(/once the turn has ended/);
  await tab.list.press('Escape');
  await expect(app.composer).toBeFocused();
  await app.send('Third');
  await tab.button('Comment on line 1').click();
  const comment = tab.panel.getByRole('textbox');
  await comment.fill('Half');
  world.release('end');
  await expect.poll(() => world.prompts()).toContain('Third');
  await expect(tab.scope).toHaveText('Second');
  await expect(tab.button('Undo turn')).toBeEnabled();
  await app.page.keyboard.type(' of it');
  await expect(comment).toHaveValue('Half of it');

  await tab.choose('This turn');
  await expect(tab.panel).toContainText('This turn changed no files');
  await tab.button('Show the last changes').click();
  await expect(tab.scope).toHaveText('Second');
  await tab.choose(/^First.*1 file/);
  await expect(tab.panel.getByRole('group')).toHaveText([/^a\.txt/]);
  await tab.choose('Whole chat');
  await expect(tab.head).toHaveText('2 files +2');
  await expect(tab.button(/^Undo/)).toHaveCount(0);
  await tab.scope.click();
  await app.page.screenshot({ path: testInfo.outputPath('menu.png') });
});

test('an edit of an ignored file is listed from its call, with no Undo', async ({ world, launch }, testInfo) => {
  writeAll(world, { '.gitignore': 'notes.txt\n' });
  const app = await launch();
  const tab = changesTabOf(app);
  await app.send('#edit');
  for (const name of ['notes.txt', 'new.txt']) {
    await expect(app.sheet.getByRole('figure')).toContainText(name);
    await app.sheet.getByRole('button', { name: /Allow (once|edit)/ }).click();
  }
  await app.finished('Both edits are dealt with.');
  await tab.open();
  await expect(tab.head).toHaveText('1 file +2 and 1 without Undo');
  const notes = tab.panel.getByRole('group', { name: /notes\.txt$/ });
  await expect(notes).toContainText(/No Undo: ignored by git.*BETA/);
  await expect(notes.getByRole('button')).toHaveCount(0);
  await look(app, testInfo, 'uncovered');
});

test('in the home folder, the tab says why there is nothing, and offers another', async ({
  world,
  launch,
}, testInfo) => {
  const app = await launch({ again: true, args: ['--cwd', world.home] });
  const tab = changesTabOf(app);
  await app.ask('Hello');
  await tab.open();
  await expect(tab.panel).toContainText(/There is nothing to review.*home folder/);
  await look(app, testInfo, 'home');
  await app.electron.evaluate(({ dialog }, path) => {
    dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [path] });
  }, world.project);
  await tab.button('Choose another folder').click();
  await app.choose('Choose a folder…');
  await expect(app.main).toContainText('project');
  await turn(app, world, 'Change', { 'a.txt': 'a\n' });
  await expect(tab.file('a.txt')).toBeVisible();
});

test('a list that fails says why, and can be tried again', async ({ world, launch }, testInfo) => {
  const first = await launch();
  const secrets = Array.from({ length: 200 }, (_, index) => [`service${index}/.env`, 'KEY=1\n'] as const);
  await turn(first, world, 'Change', { 'a.txt': 'a\n', ...Object.fromEntries(secrets) });
  await expect(first.button('Undo')).toBeEnabled();
  await first.quit();
  const data = join(world.home, 'data');
  const snapshots = join(data, 'snapshots');
  renameSync(snapshots, join(data, 'away'));
  const app = await launch({ again: true });
  const tab = changesTabOf(app);
  await app.button('Review').click();
  await expect(tab.panel.getByRole('alert')).toContainText('The changes could not be listed.');
  await look(app, testInfo, 'failed');
  rmSync(snapshots, { recursive: true, force: true });
  renameSync(join(data, 'away'), snapshots);
  await tab.button('Try again').click();
  await expect(tab.file('a.txt')).toBeVisible();
  await expect(tab.panel.getByRole('alert')).toBeHidden();

  await tab.button('and 197 more').click();
  await tab.button('and 170 more').click();
  await expect(tab.panel.getByRole('note').locator('code')).toHaveCount(200);
  await expect(tab.file('a.txt')).toBeInViewport();
});

test('of 2,000 files only those in view are drawn, and none moves as others are read', async ({ world, launch }) => {
  const name = (index: number) => `src/f${String(index).padStart(4, '0')}.txt`;
  const all = (...changed: number[]) =>
    Object.fromEntries(
      Array.from({ length: 2000 }, (_, index) => [name(index), `${index}\n${numbered(30, ...changed)}`]),
    );
  const { app, tab } = await reviewed(launch, world, all(), all(5, 25));
  await expect(tab.head).toHaveText('2,000 files +4,000 −4,000');
  await expect(tab.file(name(0))).toContainText("'new'");
  expect(await tab.rows.count()).toBeLessThan(100);

  await tab.list.press('End');
  await expect(tab.file(name(1999))).toContainText("v25 = 'new'");
  await tab.line('v24 =').last().click();
  const height = () => tab.list.evaluate(({ scrollHeight }) => scrollHeight);
  const unread = await height();
  await press(app, ...Array<string>(9).fill('Shift+P'));
  await expect(tab.file(name(1991))).toContainText("'new'");
  // Each file is taller than the room that was held for it, and those above are read last.
  await expect(tab.file(name(1990))).toContainText("'new'");
  expect(await height()).toBeGreaterThan(unread);
  expect(await topOf(tab.file(name(1991)))).toBe(await topOf(tab.list));
  expect(await tab.rows.count()).toBeLessThan(100);

  await app.page.getByRole('tab', { name: 'Inspector' }).click();
  await tab.open();
  await expect.poll(() => topOf(tab.file(name(1991)))).toBe(await topOf(tab.list));
});

test('of 50,000 changed lines only those in view are drawn, under their file’s header', async ({ world, launch }) => {
  const before = numbered(25_000);
  const { app, tab } = await reviewed(launch, world, { 'a.js': before }, { 'a.js': before.replaceAll('const', 'let') });
  await expect(tab.head).toHaveText('1 file +25,000 −25,000');
  await tab
    .line('const v1 =')
    .locator('.diff-text')
    .click({ position: { x: 1, y: 8 } });
  expect(await tab.rows.count()).toBeLessThan(100);
  await press(app, 'End');
  const last = tab.line('let v25000 =');
  await expect(last.locator('ins [style]')).toHaveText('let');
  await expect(last).toBeInViewport();
  await expect(tab.button('Undo a.js')).toBeInViewport();
  expect(await tab.rows.count()).toBeLessThan(100);

  await last.click({ modifiers: ['Shift'] });
  await press(app, 'Control+c');
  await expect.poll(async () => (await app.clipboard()).split('\n').length).toBe(50_000);
});
