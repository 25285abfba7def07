import axe from 'axe-core';
import { expect, test as base, type Window } from '../support/app.ts';
import { noisePng } from '../support/images.ts';

const ON_DELTA = 'Comment on `notes.txt`, line 4 (after the change):\n```\n4| delta\n```\n';

/** The Changes tab, open at a turn that has added a line to notes.txt and deleted gone.txt. */
const test = base.extend({
  app: async ({ world, launch }, use) => {
    world.write('project/old.txt', 'moving\n');
    world.write('project/gone.txt', 'first\n```\nthird\n');
    world.extend();
    const app = await launch();
    await app.ask('Change them #shelledit', 'has changed the files');
    await app.transcript.getByRole('button', { name: 'Review' }).click();
    await use(app);
  },
});

const diff = ({ page }: Window) => page.getByRole('region', { name: 'Changed files' });
const tray = ({ page }: Window) => page.getByRole('region', { name: 'Comments' });
const box = (app: Window, place = 'notes.txt, line 4') =>
  diff(app).getByRole('textbox', { name: `Comment on ${place}` });
const sent = ({ transcript }: Window) => transcript.locator('.sent-comment');

const lineNumber = (app: Window, path: string, line: string) =>
  diff(app)
    .getByRole('group', { name: path })
    .getByRole('button', { name: `Comment on ${line}`, exact: true });

async function startOn(app: Window, line = 'line 4') {
  await lineNumber(app, 'notes.txt', line).click();
  await expect(box(app, `notes.txt, ${line}`)).toBeFocused();
}

async function commentOn(app: Window, words: string, line?: string) {
  await startOn(app, line);
  await app.page.keyboard.type(words);
  await app.page.keyboard.press('Enter');
}

test('comments on a line and on a range go with the next message, and stay on its turn', async ({
  world,
  app,
  launch,
}) => {
  const { keyboard } = app.page;
  await startOn(app);
  await keyboard.type('Why not just');
  await keyboard.press('Shift+Enter');
  await keyboard.type('<b>nothing</b>?');
  await keyboard.press('Enter');
  await expect(diff(app).locator('.change-row:focus')).toHaveCount(1);
  await expect(tray(app)).toHaveText('1 comment on notes.txt goes with your next message');

  await lineNumber(app, 'gone.txt', 'old line 1').dragTo(lineNumber(app, 'gone.txt', 'old line 3'));
  await expect(box(app, 'gone.txt, old lines 1–3')).toBeFocused();
  await keyboard.type('Bring these back');
  await expect(tray(app)).toHaveText('2 comments on 2 files go with your next message');
  await app.ask('Two things', 'You said: Two things');
  const wording = [
    'Two things',
    `${ON_DELTA}Why not just\n<b>nothing</b>?`,
    'Comment on `gone.txt`, lines 1-3 (before the change):\n````\n1| first\n2| ```\n3| third\n````\nBring these back',
  ].join('\n\n');
  expect(world.model.prompts().at(-1)).toBe(wording);
  await expect(tray(app)).toBeHidden();

  await app.quit();
  const again = await launch({ again: true });
  await again.ask('Thanks');
  await expect(again.bubbles).toHaveText(['Change them #shelledit', 'Two things', 'Thanks']);
  await expect(sent(again).locator('p')).toHaveText(['Why not just <b>nothing</b>?', 'Bring these back']);
  await sent(again).getByText('old lines 1–3').click();
  await expect(sent(again).getByText('3| third')).toBeVisible();
  await expect(tray(again)).toBeHidden();
  expect(world.model.lastSeen()).toContain(`user: ${wording}`);
});

test('a half-typed comment outlasts another chat and a kill, and alone is a message', async ({
  world,
  app,
  launch,
}) => {
  await app.attach(world.write('a.png', noisePng(20, 20)));
  await expect(app.button('Remove a.png')).toBeVisible();
  await startOn(app);
  await app.page.keyboard.type('Half a thou');
  await app.button('New chat').click();
  await expect(tray(app)).toBeHidden();
  await app.sessions.getByRole('listitem').getByRole('button').first().click();
  await expect(tray(app)).toBeVisible();
  await app.finished('has changed the files');
  await app.kill();

  const again = await launch({ again: true });
  await again.button('Remove a.png').click();
  await tray(again).getByRole('button').click();
  await tray(again).getByRole('button', { name: 'notes.txt line 4 Half a thou' }).click();
  await expect(box(again)).toBeFocused();
  await again.page.keyboard.type('ght');
  await again.button('Send').click();
  await expect.poll(() => world.model.prompts().at(-1)).toBe(`${ON_DELTA}Half a thought`);
  await expect(sent(again)).toContainText('Half a thought');
});

test('a box is worked by keys: Esc keeps its words, an IME keeps its Enter, and an empty one goes', async ({ app }) => {
  const { keyboard } = app.page;
  await startOn(app);
  await expect(app.button('Send')).toBeDisabled();
  await keyboard.press('Escape');
  await expect(box(app)).toBeHidden();
  await keyboard.press('c');
  await expect(box(app)).toBeFocused();
  await app.composer.click();
  await expect(box(app)).toBeHidden();

  await app.send('#silent');
  await app.transcript.getByRole('button', { name: 'Review' }).click();
  await startOn(app);
  await keyboard.type('junk, cup');
  await box(app).dispatchEvent('keydown', { key: 'Enter', isComposing: true });
  await expect(box(app)).toBeFocused();
  await keyboard.press('Escape');
  await expect(box(app)).not.toBeFocused();
  await keyboard.press('c');
  await keyboard.type('!');
  await expect(box(app)).toHaveValue('junk, cup!');
  await expect(app.button('Stop')).toBeVisible();
  await keyboard.press('Tab');
  await keyboard.press('Enter');
  await expect(tray(app)).toBeHidden();
  await expect(diff(app).locator('.change-row:focus')).toHaveCount(1);
});

test('a box that is drawn again has its words and leaves the focus alone', async ({ app }) => {
  await startOn(app);
  await app.page.keyboard.type('Keep me');
  const header = diff(app).getByRole('button', { name: /^notes\.txt/ });
  await header.click();
  await expect(box(app)).toBeHidden();
  await header.click();
  await expect(box(app)).toHaveValue('Keep me');
  await expect(box(app)).not.toBeFocused();
});

test('comments wait through a command and guidance, and come back from the queue', async ({ world, app }) => {
  await commentOn(app, 'Later');
  await app.ask('/version', 'scripted stand-in');
  await expect(tray(app)).toBeVisible();
  await app.send('Now');
  await expect(sent(app)).toHaveCount(1);
  await app.finished('You said: Now');

  await app.send('#silent');
  await expect.poll(() => world.model.prompts().at(-1)).toBe('#silent');
  await app.transcript.getByRole('button', { name: 'Review' }).click();
  await commentOn(app, 'Queued');
  await app.send('/steer faster');
  await expect(app.transcript).toContainText('faster');
  await app.button('Send').click();
  await expect(app.queue.getByRole('listitem')).toContainText('Queued');
  await expect(tray(app)).toBeHidden();
  await app.queue.getByRole('button', { name: 'Edit' }).click();
  await expect(box(app)).toHaveValue('Queued');
  await expect(app.composer).toHaveValue('');
});

test('an edit brings its comments, and cancelling it loses none that are new or changed', async ({ world, app }) => {
  await commentOn(app, 'Sent');
  await app.ask('Look', 'You said: Look');
  await app.transcript.getByRole('button', { name: 'Review' }).click();
  await commentOn(app, 'New', 'line 3');
  const edit = () => app.button('Edit and resend').last().click();
  await edit();
  await expect(box(app)).toHaveValue('Sent');
  await app.composer.press('Escape');
  await expect(app.composer).toHaveValue('');
  await expect(diff(app).getByRole('textbox')).toHaveValue('New');

  await tray(app).getByRole('button').click();
  await tray(app).getByRole('button', { name: 'Remove comment' }).click();
  await expect(app.composer).toBeFocused();
  await edit();
  await box(app).fill('Changed');
  await app.composer.press('Escape');
  await expect(app.transcript.locator('[data-edited]')).toHaveCount(0);
  await expect(box(app)).toHaveValue('Changed');
  await app.composer.press('Enter');
  await expect.poll(() => world.model.prompts().at(-1)).toBe(`Look\n\n${ON_DELTA}Changed`);
});

test('the note of an undo is one line on the prompt, and stays out of the composer', async ({ world, app }) => {
  await app.transcript.getByRole('button', { name: 'Undo' }).click();
  await expect(app.transcript.getByRole('button', { name: 'Redo' })).toBeVisible();
  await app.ask('Again', 'You said:');
  await app.transcript.getByText('Hermes was told what you undid').click();
  const note = app.transcript.locator('.sent-as pre');
  await expect(note).toContainText('notes.txt');
  expect(world.model.prompts().at(-1)).toContain(await note.textContent());
  await app.button('Edit and resend').last().click();
  await expect(app.composer).toHaveValue('Again');
  await app.composer.press('Escape');
  await expect(app.composer).toHaveValue('');
  await expect(app.button('Send')).toBeDisabled();
});

test('axe finds nothing in a box, the tray or a sent comment', async ({ app }, testInfo) => {
  await app.resize(1440, 900);
  await commentOn(app, 'Say why this line is here.');
  await app.ask('Plan it #plan', 'plan is ready');
  await app.transcript.getByRole('button', { name: 'Review' }).click();
  await commentOn(app, 'Name this LAST_LETTER, so that it cannot happen again.');
  await commentOn(app, 'A long remark that goes on past the end of its line in the list. '.repeat(2), 'line 2');
  await tray(app).getByRole('button').click();
  await sent(app).getByText('line 4').click();
  await app.page.evaluate(axe.source);
  for (const colorScheme of ['light', 'dark'] as const) {
    await app.page.emulateMedia({ colorScheme });
    await app.page.screenshot({ path: testInfo.outputPath(`${colorScheme}.png`) });
    const { violations } = await app.page.evaluate(() =>
      (window as unknown as { axe: typeof axe }).axe.run('.comment-box, .comment-tray, .sent-comment'),
    );
    expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0]?.html}`)).toEqual([]);
  }
});
