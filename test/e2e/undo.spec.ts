import { rmSync } from 'node:fs';
import { join } from 'node:path';
import axe from 'axe-core';
import { expect, test, type Window } from '../support/app.ts';
import { changesTabOf } from '../support/changes-tab.ts';
import type { Step } from '../support/faults.ts';
import { runJob } from '../support/job.ts';
import { slowGit } from '../support/slow-git.ts';
import { filesOf, stripOf, stripsOf, switchSnapshotsOff, toastsOf } from '../support/undo.ts';
import type { World } from '../support/world.ts';

const NOTES = 'alpha\nbeta\ngamma\n';
const BEFORE = { 'notes.txt': NOTES, 'old.txt': 'moving\n', 'gone.txt': 'going\n' };
const AFTER = { 'notes.txt': `${NOTES}delta\n`, 'moved.txt': 'moving\n', 'made.bin': '\0\u0001' };

function write(world: World, files: Record<string, string>) {
  for (const [path, text] of Object.entries(files)) world.write(`project/${path}`, text);
}

/** Takes the project from `BEFORE` to `AFTER` with one command. */
async function shellEdit(app: Window, world: World) {
  write(world, BEFORE);
  await app.ask('Tidy up #shelledit', 'The shell has changed the files.');
  await expect(stripOf(app)).toHaveText('4 files changed +1 −1 UndoReview');
}

/** Begins a turn that waits for `world.release(prompt)`, and then takes the steps. */
async function beginTurn(app: Window, world: World, prompt: string, steps: Step[] = [{ say: `${prompt} is done.` }]) {
  world.faults({ turns: { [prompt]: [{ until: prompt }, ...steps] } });
  await app.send(prompt);
  await expect.poll(() => world.prompts()).toContain(prompt);
}

/** A whole turn, in which these files are written. */
async function changeInTurn(app: Window, world: World, prompt: string, files: Record<string, string>) {
  await beginTurn(app, world, prompt);
  write(world, files);
  world.release(prompt);
  await app.finished(`${prompt} is done.`);
  await expect(app.transcript.locator('.reply').last().locator('.change-strip')).toBeVisible();
}

/** Writes the files once the chat's first prompt has reached the stand-in, and before its script runs. */
async function duringScript(app: Window, world: World, prompt: string, files: Record<string, string>) {
  world.faults({ hold: { 'session/prompt': 'script' } });
  await app.send(prompt);
  await expect.poll(() => world.prompts()).toEqual([prompt]);
  write(world, files);
  world.release('script');
}

async function allowBothEdits(app: Window) {
  await app.send('Fix it #edit');
  for (const file of ['notes.txt', 'new.txt']) {
    await expect(app.sheet).toContainText(file);
    await app.sheet.getByRole('button', { name: /Allow (once|edit)/ }).click();
  }
  await app.finished('Both edits');
}

const inStrip = (app: Window, name: string) => stripOf(app).getByRole('button', { name, exact: true });

const putBackToo = (app: Window) => app.page.getByRole('checkbox', { name: 'Put the files back too' });

const toPutBack = (app: Window) => app.page.getByRole('list', { name: 'Files to put back' }).getByRole('listitem');

/** Leaves a screenshot in each theme, and has axe look at both. */
async function check({ page }: Window, screen: string) {
  await page.evaluate(axe.source);
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme });
    await page.screenshot({ path: test.info().outputPath(`${screen}-${colorScheme}.png`) });
    const { violations } = await page.evaluate(() => (window as unknown as { axe: typeof axe }).axe.run());
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
    expect.soft(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${screen}: ${id}: ${html}`))).toEqual([]);
  }
}

test.describe('the strip', () => {
  test('what a command changed is undone, and redone after a restart', async ({ world, launch }) => {
    write(world, BEFORE);
    const first = await launch();
    await first.ask('Hello');
    await shellEdit(first, world);
    await expect(stripsOf(first)).toHaveCount(1);
    const listed = first.inspector.getByRole('region', { name: 'Changed files' }).getByRole('button');
    await expect(listed).toHaveText([/^gone\.txt/, /^made\.bin/, /^moved\.txt/, /^notes\.txt \+1/]);
    await check(first, 'strip');

    await inStrip(first, 'Undo').press('Enter');
    await expect(toastsOf(first)).toHaveText('Undid the changes to 4 files');
    expect(filesOf(world)).toEqual(BEFORE);
    await expect(stripOf(first)).toHaveText('4 files changed +1 −1 UndoneRedoReview');
    await expect(inStrip(first, 'Redo')).toBeFocused();
    await expect(listed).toHaveCount(0);
    await check(first, 'undone');
    await first.quit();

    const app = await launch({ again: true });
    await inStrip(app, 'Redo').click();
    await expect(toastsOf(app)).toHaveText('Redid the changes to 4 files');
    expect(filesOf(world)).toEqual(AFTER);
    await inStrip(app, 'Review').click();
    await expect(app.page.getByRole('tabpanel', { name: 'Changes' })).toContainText('delta');
  });

  test('a long job has it under its fold, however tool calls are shown', async ({ world, app }) => {
    await runJob(app);
    await expect(stripOf(app)).toHaveText(/^5 files changed \+\d+\s+UndoReview$/);
    await check(app, 'job');
    for (const display of ['card', 'chip', 'hidden']) {
      await app.button('Settings').click();
      await app.dialog.getByLabel('Tool calls').selectOption(display);
      await app.button('Close').click();
      await expect(app.fold).toBeHidden();
      await expect(inStrip(app, 'Undo')).toBeInViewport();
    }
    await app.palette("Undo last turn's changes");
    await expect(toastsOf(app)).toContainText('Undid the changes to 5 files');
    expect(filesOf(world)).toEqual({ 'notes.txt': NOTES });
    await expect(stripOf(app)).toContainText('Undone');
    await app.palette("Redo last turn's changes");
    await expect(toastsOf(app)).toContainText('Redid the changes to 5 files');
    expect(world.read('project/prices.py')).toContain('return round(net');
  });

  const ENDINGS: Record<string, (app: Window, world: World) => Promise<void>> = {
    stopped: async (app, world) => {
      await app.send('Go #silent');
      await expect.poll(() => world.prompts()).toHaveLength(1);
      write(world, { 'new.txt': 'new\n' });
      await app.button('Stop').click();
      await expect(app.transcript).toContainText('Stopped');
    },
    failed: async (app, world) => {
      await duringScript(app, world, 'Go #status401', { 'new.txt': 'new\n' });
      await expect(app.transcript).toContainText('API key');
    },
    cut: async (app, world) => {
      await beginTurn(app, world, 'Go', [{ say: 'Begun.' }, { exit: 1 }]);
      write(world, { 'new.txt': 'new\n' });
      world.release('Go');
    },
    wordless: async (app, world) => {
      await beginTurn(app, world, 'Go', []);
      write(world, { 'new.txt': 'new\n' });
      world.release('Go');
    },
  };
  for (const [ending, run] of Object.entries(ENDINGS)) {
    test(`a ${ending} turn can be undone`, async ({ world, app }) => {
      await run(app, world);
      await expect(stripOf(app)).toHaveText('1 file changed +1 UndoReview');
      await app.page.screenshot({ path: test.info().outputPath('ending.png') });
      await inStrip(app, 'Undo').click();
      await expect(toastsOf(app)).toHaveText('Undid the changes to 1 file');
      expect(filesOf(world)).toEqual({ 'notes.txt': NOTES });
    });
  }

  test('the second half of a double click, and a held Enter, do not redo', async ({ world, app }) => {
    await shellEdit(app, world);
    const { mouse, keyboard } = app.page;
    await inStrip(app, 'Undo').click();
    await expect(inStrip(app, 'Redo')).toBeVisible();
    await expect(toastsOf(app)).toContainText('Undid');
    await mouse.down({ clickCount: 2 });
    await mouse.up({ clickCount: 2 });
    // A prompt waits for an undo that is being written, so its answer shows that none was.
    await app.ask('One', 'One');
    expect(filesOf(world)).toEqual(BEFORE);

    await inStrip(app, 'Redo').focus();
    await keyboard.down('Enter');
    await expect(toastsOf(app)).toContainText('Redid');
    await expect(inStrip(app, 'Undo')).toBeFocused();
    await keyboard.down('Enter');
    await keyboard.up('Enter');
    await app.ask('Two', 'Two');
    expect(filesOf(world)).toEqual(AFTER);
  });

  test('it hints at files that Undo does not cover', async ({ world, app }) => {
    await changeInTurn(app, world, 'Both', { 'new.txt': 'new\n', '.env': 'KEY=1\n' });
    await expect(stripOf(app)).toHaveText('1 file changed +1 1 more file that Undo does not coverUndoReview');
    await changeInTurn(app, world, 'Secret', { '.env': 'KEY=22\n' });
    await expect(stripOf(app)).toHaveText('1 file changed Undo does not cover itReview');
    await check(app, 'hints');
  });

  test('background work gets a strip of its own under its turn', async ({ world, launch }) => {
    world.extend();
    const app = await launch();
    await duringScript(app, world, 'Start it #server', { 'server.js': 'serve()\n' });
    await expect(stripOf(app)).toHaveText('1 file changed +1 UndoReview');
    write(world, { 'server.log': 'up\n' });
    await app.ask('Anything else?');
    await expect(app.transcript.locator('.reply').first().locator('.change-strip')).toHaveText([
      '1 file changed +1 UndoReview',
      '1 file changed by background work +1 UndoReview',
    ]);
    await check(app, 'background');
    await inStrip(app, 'Undo').click();
    await expect(toastsOf(app)).toHaveText('Undid the changes to 1 file');
    expect(filesOf(world)).toEqual({ 'notes.txt': NOTES, 'server.js': 'serve()\n' });
  });

  test('one that comes late is followed, or leaves the reader in place, and nothing stands in for it', async ({
    world,
    launch,
  }) => {
    const git = slowGit(world);
    const app = await launch();
    await app.ask('Write #long5', 'THE END');
    await app.send('Fix it #edit');
    await app.sheet.getByRole('button', { name: 'Allow edit' }).click();
    await expect(app.sheet).toContainText('new.txt');
    git.hold();
    await app.sheet.getByRole('button', { name: 'Allow edit' }).click();
    await app.finished('Both edits');
    await expect.poll(git.isHeld).toBe(true);
    await expect(stripsOf(app)).toHaveCount(0);
    git.release();
    await expect(stripOf(app)).toBeInViewport({ ratio: 1 });
    await expect(app.button('Ask again')).toBeInViewport({ ratio: 1 });

    await beginTurn(app, world, 'More');
    write(world, { 'more.txt': 'more\n' });
    git.hold();
    world.release('More');
    await app.finished('More is done.');
    await app.transcript.hover();
    await app.page.mouse.wheel(0, -80);
    await expect(app.button('Jump to latest')).toBeVisible();
    const placeOf = async () => (await app.bubbles.last().boundingBox())?.y;
    await expect
      .poll(() => app.transcript.evaluate((view) => view.scrollHeight - view.clientHeight - view.scrollTop))
      .toBeCloseTo(80, -1);
    const place = await placeOf();
    git.release();
    await expect(stripsOf(app)).toHaveCount(2);
    expect(await placeOf()).toBe(place);
  });

  test('over SSH it undoes and redoes the server’s files', async ({ serve, launch }) => {
    const { world, flags } = await serve();
    const app = await launch({ ...flags, args: [...(flags.args ?? []), '--cwd', world.project] });
    await shellEdit(app, world);
    await inStrip(app, 'Undo').click();
    await expect(toastsOf(app)).toContainText('Undid the changes to 4 files');
    expect(filesOf(world)).toEqual(BEFORE);
    await inStrip(app, 'Redo').click();
    await expect(toastsOf(app)).toContainText('Redid the changes to 4 files');
    expect(filesOf(world)).toEqual(AFTER);
  });
});

test.describe('conflicts', () => {
  const choiceFor = (app: Window, name: string) => app.dialog.getByRole('combobox', { name, exact: true });
  const confirm = (app: Window) => app.dialog.getByRole('button', { name: 'Undo' }).click();

  test('nothing is written until the user has chosen, also for a conflict that is new by then', async ({
    world,
    app,
  }) => {
    const all = (text: string) => ({ 'a.txt': text, 'b.txt': text, 'c.txt': text, 'notes.txt': NOTES });
    write(world, all('old\n'));
    await changeInTurn(app, world, 'Go', all('new\n'));
    write(world, { 'a.txt': 'mine\n', 'b.txt': 'mine\n' });
    await inStrip(app, 'Undo').click();
    await expect(app.page.getByRole('dialog', { name: '2 files conflict' })).toContainText('Nothing was written.');
    await expect(app.dialog.getByRole('listitem')).toHaveText([/^a\.txt was edited/, /^b\.txt was edited/]);
    await check(app, 'conflicts');
    await app.page.keyboard.press('Escape');
    await expect(inStrip(app, 'Undo')).toBeFocused();
    expect(filesOf(world)).toEqual({ ...all('mine\n'), 'c.txt': 'new\n' });

    await app.page.keyboard.press('Enter');
    await choiceFor(app, 'b.txt').selectOption('Put it back anyway');
    write(world, { 'c.txt': 'mine\n' });
    await confirm(app);
    await expect(app.page.getByRole('dialog', { name: '1 file conflicts' })).toContainText('since you chose');
    expect(filesOf(world)).toEqual(all('mine\n'));
    await confirm(app);
    await expect(toastsOf(app)).toHaveText('Undid the changes to 1 file, and kept 2 files as they are');
    expect(filesOf(world)).toEqual({ ...all('mine\n'), 'b.txt': 'old\n' });
    await expect(stripOf(app)).toHaveText('3 files changed +3 −3 Partly undoneUndoRedoReview');
    await expect(inStrip(app, 'Undo')).toBeFocused();
    await check(app, 'partly');

    await inStrip(app, 'Redo').click();
    await expect(stripOf(app)).toHaveText('3 files changed +3 −3 UndoReview');
    await expect(inStrip(app, 'Undo')).toBeFocused();
    expect(filesOf(world)).toEqual(all('mine\n'));
  });

  test('500 are decided with one choice', async ({ world, app }) => {
    const all = (text: string) => Object.fromEntries(Array.from({ length: 500 }, (_, at) => [`src/${at}.txt`, text]));
    await changeInTurn(app, world, 'Go', all('new\n'));
    write(world, all('mine\n'));
    await inStrip(app, 'Undo').click();
    await expect(app.dialog.getByRole('listitem')).toHaveCount(500);
    await choiceFor(app, 'All files').selectOption('Put it back anyway');
    await choiceFor(app, 'src/7.txt').selectOption('Keep as it is now');
    await expect(app.dialog.getByRole('button', { name: 'Undo' })).toBeInViewport({ ratio: 1 });
    await app.page.screenshot({ path: test.info().outputPath('many.png') });
    await confirm(app);
    await expect(toastsOf(app)).toHaveText('Undid the changes to 499 files, and kept 1 file as it is');
    expect(filesOf(world)).toEqual({ 'src/7.txt': 'mine\n', 'notes.txt': NOTES });
  });
});

test.describe('waits and failures', () => {
  test('Undo waits for another chat in the folder, and can be cancelled', async ({ world, app }) => {
    await beginTurn(app, world, 'Survey');
    await app.button('New chat').click();
    await app.ask('Tidy up #shelledit', 'The shell has changed the files.');
    await expect(stripOf(app)).toContainText('another chat worked here too');
    const changed = filesOf(world);
    const waiting = app.main.getByRole('status').filter({ hasText: 'Undo waits for “Survey”' });
    await inStrip(app, 'Undo').click();
    await expect(waiting).toBeVisible();
    await check(app, 'waiting');
    await app.button('Cancel').press('Enter');
    await expect(waiting).toBeHidden();
    await expect(app.composer).toBeFocused();
    expect(filesOf(world)).toEqual(changed);

    await app.resize(420, 700);
    await app.menu('review');
    const tab = changesTabOf(app);
    await expect(tab.panel.getByRole('note')).toContainText('in this folder at the same time (“Survey”)');
    await tab.button('Undo turn').click();
    await expect(tab.panel.getByRole('status')).toContainText('Undo waits for “Survey”');
    await check(app, 'waiting-narrow');
    world.release('Survey');
    await expect(toastsOf(app)).toContainText('Undid the changes to 2 files');
    expect(filesOf(world)).toEqual({ 'notes.txt': NOTES });
  });

  test('a snapshot that holds a prompt says so, and the turn can go on without it', async ({ world, launch }) => {
    const git = slowGit(world);
    git.hold();
    const app = await launch();
    const edited = allowBothEdits(app);
    await expect(app.main.getByRole('status').filter({ hasText: 'snapshot of the folder' })).toContainText(
      'this turn cannot be undone',
    );
    expect(world.prompts()).toEqual([]);
    await check(app, 'held');
    await app.button('Go on without it').press('Enter');
    await edited;
    git.release();
    await expect(stripOf(app)).toHaveText(/^2 files changed \+3 −1\s+no snapshot.*countedReview$/);
  });

  for (const [choice, files] of [
    ['Finish', BEFORE],
    ['Take back', AFTER],
  ] as const) {
    test(`an undo that a crash cut short is offered at the next start: ${choice}`, async ({ world, launch }) => {
      const git = slowGit(world);
      const first = await launch();
      await shellEdit(first, world);
      git.hold('--batch=%(objectsize)');
      await inStrip(first, 'Undo').click();
      await expect.poll(git.isHeld).toBe(true);
      await expect(first.main.getByRole('status').filter({ hasText: 'Putting the files back' })).toBeVisible();
      await first.kill();
      git.release();

      const app = await launch({ again: true });
      const unfinished = app.page.getByRole('region', { name: 'Unfinished undo' });
      await expect(unfinished).toContainText('was cut short');
      await expect(unfinished.getByRole('listitem')).toHaveCount(4);
      await check(app, 'unfinished');
      await app.button(choice).press('Enter');
      await expect(toastsOf(app)).toContainText('4 files');
      await expect(unfinished).toBeHidden();
      expect(filesOf(world)).toEqual(files);
      await expect(inStrip(app, choice === 'Finish' ? 'Redo' : 'Undo')).toBeVisible();
    });
  }

  test('an undo that fails says why, and works when tried again', async ({ world, launch }) => {
    slowGit(world);
    const app = await launch();
    await shellEdit(app, world);
    world.program('bin/git', 'echo "fatal: No space left on device" >&2; exit 128');
    await inStrip(app, 'Undo').click();
    await expect(toastsOf(app).locator('[data-failure=true] p')).toHaveText([/full|space/, /\w/]);
    expect(filesOf(world)).toEqual(AFTER);
    slowGit(world);
    await inStrip(app, 'Undo').click();
    await expect(toastsOf(app)).toContainText('Undid the changes to 4 files');
  });
});

test.describe('with no snapshots', () => {
  async function expectReviewOnly(app: Window, why: RegExp) {
    await allowBothEdits(app);
    await expect(stripOf(app)).toContainText('2 files changed +3 −1');
    await expect(stripOf(app).getByRole('button')).toHaveText(['Review']);
    await inStrip(app, 'Review').click();
    const tab = app.page.getByRole('tabpanel', { name: 'Changes' });
    await expect(tab).toContainText(why);
    await expect(tab).toContainText('BETA');
  }

  test('a chat in the home folder has Review and no Undo', async ({ world, launch }) => {
    world.write('notes.txt', NOTES);
    const app = await launch({ again: true, args: ['--cwd', world.home] });
    await expectReviewOnly(app, /home folder/);
    await check(app, 'home');
  });

  test('so has one with snapshots switched off', async ({ app }) => {
    await app.button('Settings').click();
    await expect(app.dialog.getByLabel('Take snapshots')).toHaveAccessibleDescription(/outside the project.*2 GB/);
    await app.dialog.getByText('2 GB').scrollIntoViewIfNeeded();
    await check(app, 'settings');
    await app.button('Close').click();
    await switchSnapshotsOff(app);
    await expectReviewOnly(app, /switched off/);
    await app.palette("Undo last turn's changes");
    await expect(toastsOf(app)).toContainText('switched off');
    await toastsOf(app).getByRole('button', { name: 'Dismiss' }).click();

    const tab = changesTabOf(app);
    await expect(tab.button('Choose another folder')).toBeHidden();
    await tab.button('Open Settings').click();
    await app.dialog.getByLabel('Take snapshots').check();
    await app.button('Close').click();
    await expect(tab.panel).toContainText('were switched off at the time, and are on now');
    await expect(tab.button('Open Settings')).toBeHidden();
  });

  test('and an earlier turn that this app never watched', async ({ world, launch }) => {
    const first = await launch();
    await allowBothEdits(first);
    await first.ask('Thanks');
    await first.quit();
    rmSync(join(world.home, 'data'), { recursive: true });
    const app = await launch();
    await app.sessions.getByRole('listitem').last().getByRole('button').first().click();
    await expect(stripOf(app).getByRole('button')).toHaveText(['Review']);
    await inStrip(app, 'Review').click();
    await expect(app.page.getByRole('tabpanel', { name: 'Changes' })).toContainText('BETA');
  });
});

test.describe('going back to a prompt', () => {
  test.beforeEach(({ world }) => world.extend());

  test('an edit lists the files of all that it removes, and puts them back only if asked', async ({
    world,
    launch,
  }) => {
    const app = await launch();
    await shellEdit(app, world);
    await changeInTurn(app, world, 'More', { 'more.txt': 'more\n' });
    await app.ask('Thanks');
    await app.button('Edit and resend').last().click();
    await expect(app.main).toContainText('Sending replaces the last turn.');
    await expect(putBackToo(app)).toBeHidden();

    await app.button('Edit and resend').first().click();
    await expect(toPutBack(app)).toHaveText([
      'gone.txt would be restored',
      'made.bin would be removed',
      'more.txt would be removed',
      'moved.txt would be renamed back to old.txt',
      'notes.txt would be changed back',
    ]);
    await expect(putBackToo(app)).not.toBeChecked();
    await putBackToo(app).check();
    await check(app, 'editing');
    await app.ask('Leave it');
    expect(filesOf(world)).toEqual(BEFORE);
    await expect(app.bubbles).toHaveText(['Leave it']);

    await shellEdit(app, world);
    await app.button('Edit and resend').last().click();
    await expect(putBackToo(app)).not.toBeChecked();
    await app.ask('Keep it');
    expect(filesOf(world)).toEqual(AFTER);
    await expect(app.bubbles).toHaveText(['Leave it', 'Keep it']);
  });

  test('an edit that is not sent leaves the files and the draft as they are', async ({ world, launch }) => {
    const app = await launch();
    await changeInTurn(app, world, 'Go', { 'notes.txt': 'new\n' });
    await app.button('Edit and resend').click();
    await putBackToo(app).check();
    await app.composer.fill('/queue ');
    await app.composer.press('Enter');
    await expect(toastsOf(app)).toContainText('/queue needs some text');
    await app.composer.fill('/fresh now');
    await app.composer.press('Enter');
    await app.dialog.getByRole('button', { name: 'Cancel' }).click();
    expect(filesOf(world)).toEqual({ 'notes.txt': 'new\n' });

    write(world, { 'notes.txt': 'mine\n' });
    await app.button('Edit and resend').click();
    await putBackToo(app).check();
    await app.composer.fill('Try again');
    await app.composer.press('Enter');
    await app.page.getByRole('dialog', { name: '1 file conflicts' }).getByRole('button', { name: 'Cancel' }).click();
    await expect(app.composer).toBeFocused();
    await expect(app.composer).toHaveValue('Try again');
    expect([world.prompts(), filesOf(world)]).toEqual([['Go'], { 'notes.txt': 'mine\n' }]);

    await app.composer.press('Enter');
    await app.dialog.getByRole('combobox').selectOption('Put it back anyway');
    await app.dialog.getByRole('button', { name: 'Undo' }).click();
    await app.finished('You said: Try again');
    expect(filesOf(world)).toEqual({ 'notes.txt': NOTES });
    await expect(app.bubbles).toHaveText(['Try again']);
  });

  test('Ask again offers both ways, and is one click where nothing is to put back', async ({ world, launch }) => {
    const app = await launch();
    const answered = async (count: number) => {
      await expect.poll(() => world.prompts()).toHaveLength(count);
      await expect(inStrip(app, 'Undo')).toBeVisible();
      await app.ready();
    };
    await shellEdit(app, world);
    await app.button('Ask again').dblclick();
    await expect(toPutBack(app)).toHaveCount(4);
    await check(app, 'ask-again');
    await app.button('Put the files back and ask again').click();
    await answered(2);
    expect(filesOf(world)).toEqual(AFTER);

    await app.palette('Ask again');
    await app.button('Keep the files and ask again').click();
    await answered(3);
    expect(world.read('project/notes.txt')).toBe(`${NOTES}delta\ndelta\n`);

    await inStrip(app, 'Undo').click();
    await expect(stripOf(app)).toContainText('Undone');
    await app.button('Ask again').click();
    await answered(4);
    await expect(app.bubbles).toHaveCount(1);
  });

  test('a failed turn’s Retry offers it too', async ({ world, launch }) => {
    const app = await launch();
    await duringScript(app, world, 'Go #status429', { 'new.txt': 'new\n' });
    await app.button('Retry').click();
    await expect(toPutBack(app)).toHaveText(['new.txt would be removed']);
    await app.button('Put the files back and ask again').click();
    await expect.poll(() => world.prompts()).toHaveLength(2);
    expect(filesOf(world)).toEqual({ 'notes.txt': NOTES });
  });

  test('a prompt that told of an undo comes back to the composer without that note', async ({ world, launch }) => {
    const app = await launch();
    await shellEdit(app, world);
    await inStrip(app, 'Undo').click();
    await expect(stripOf(app)).toContainText('Undone');
    await app.ask('Why?', 'Hermes was told what you undid');
    await inStrip(app, 'Redo').click();
    await expect(toastsOf(app)).toContainText('Redid');
    await app.button('Edit and resend').last().click();
    await app.ask('Why not?');
    expect(world.model.lastSeen().join('\n')).not.toContain('undid');
  });
});
