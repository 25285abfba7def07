import { expect, test, type Window } from '../support/app.ts';
import { chooseInRing, expectInRing, ringOf } from '../support/context-menu.ts';

const SUMMARY = { 'Write a summary': [{ text: 'We chose blue.' }] };

const card = (app: Window) => app.page.getByRole('textbox', { name: 'Carry-over' });

async function compact(app: Window, focus = '') {
  await chooseInRing(app, 'Compact');
  await app.dialog.getByRole('textbox').fill(focus);
  await app.button('Summarise').click();
}

test('a compress or a reset, clicked or typed, first says what it erases', async ({ world, launch }) => {
  const app = await launch();
  await app.ask('Hello');
  await chooseInRing(app, 'Compress');
  await expect(app.dialog).toContainText('erases those messages');
  await expect(app.dialog.getByRole('textbox')).toHaveCount(0);
  await app.dialog.getByRole('button', { name: 'Compress' }).click();
  await app.finished('Context compressed');
  await app.send('/reset');
  await expect(app.dialog).toContainText('forgets every message');
  await app.dialog.getByRole('button', { name: 'Cancel' }).click();
  await app.send('/reset');
  await app.dialog.getByRole('button', { name: 'Reset' }).click();
  await app.finished('history cleared');
  await expect(app.transcript).toContainText(/You said: Hello.*no longer has this turn/);
  expect(world.prompts()).toEqual(['Hello', '/compact', '/reset']);
});

test('the context meter follows a compress', async ({ world, app }) => {
  const using = (used: number) => [{ say: 'Over' }, { update: { sessionUpdate: 'usage_update', size: 1000, used } }];
  world.faults({ turns: { Hello: using(900), '/compact': using(200) } });
  await app.ask('Hello', 'Over');
  await expect(app.inspector.getByRole('meter')).toHaveAttribute('aria-valuenow', '90');
  await expect(ringOf(app)).toHaveAccessibleName('Context: 90% used');
  await ringOf(app).press('Enter');
  await expect(app.page.getByRole('menuitem', { name: 'Compress', exact: true })).toBeFocused();
  await app.page.keyboard.press('Enter');
  await app.dialog.getByRole('button', { name: 'Compress' }).click();
  await expect(app.inspector.getByRole('meter')).toHaveAttribute('aria-valuenow', '20');
  await expect(ringOf(app)).toHaveAccessibleName('Context: 20% used');
});

test('a carry-over belongs to its one fresh chat, across switches and a restart', async ({ world, launch }) => {
  world.faults({ replies: SUMMARY });
  const first = await launch();
  await expectInRing(first, 'Compact', 'This chat has no messages yet.');
  await first.ask('Colours');
  await first.composer.fill('Old draft');
  await compact(first, 'paint');
  await expect(card(first)).toHaveValue('We chose blue.');
  await expect(first.composer).toHaveValue('');
  expect(world.prompts()[1]).toContain('Focus on: paint');
  await card(first).fill('We chose green.');

  await first.main.getByRole('button', { name: 'Colours' }).click();
  await expect(first.composer).toHaveValue('Old draft');
  await expect(card(first)).toHaveCount(0);
  await first.button('New chat').click();
  await first.ask('Unrelated');
  await first.kill();

  const app = await launch({ again: true });
  await expect(app.bubbles).toHaveText(['Unrelated']);
  await expect(card(app)).toHaveCount(0);
  await app.open('Colours (continued)');
  await app.ask('Go on', 'You said');
  await expect(app.transcript.locator('.carry-over')).toContainText('We chose green.');
  await app.ask('And on');
  expect(world.prompts().filter((text) => text?.includes('We chose'))).toEqual([
    expect.stringMatching(/We chose green\.[^]*Go on$/),
  ]);
});

test('a chat that cannot go on here still offers Compact on the ring', async ({ world, launch }) => {
  world.seed('cli', ['Colours', 'Blue'], { source: 'cli', title: 'From the CLI' });
  const app = await launch();
  await app.open('From the CLI');
  await expectInRing(app, 'Compress', 'Hermes cannot continue this chat here.');
  await chooseInRing(app, 'Compact');
  await expect(card(app)).toHaveValue(/Blue/);
});

test('an error, an empty reply and a cancel each leave the old chat in place', async ({ world, app }) => {
  await app.ask('Colours');
  for (const faults of [
    { replies: { 'Write a summary': [{ httpStatus: 401 }] } },
    { turns: { 'Write a summary': [{ answer: { stopReason: 'end_turn' } }] } },
  ]) {
    world.faults(faults);
    await compact(app);
    await app.page.locator('.toast', { hasText: 'Hermes gave no summary' }).getByRole('button').click();
  }
  world.faults({ replies: { 'Write a summary': [{ text: 'word '.repeat(9999), pauseMs: 20 }] } });
  await compact(app);
  await expect(app.status).toHaveText('Summarising for a fresh chat…');
  await expectInRing(app, 'Compact', 'Hermes is writing a summary.');
  await app.button('Stop').click();
  await app.finished('Stopped');
  await expectInRing(app, 'Compact', null);
  await expect(app.sessions.getByRole('listitem')).toHaveCount(1);
  await app.button('New chat').click();
  await app.ask('Clean');
});

test('a summary that comes while another chat is in front stays out of it', async ({ world, app }) => {
  world.faults({ turns: { 'Write a summary': [{ until: 'go' }, { say: 'We chose blue.' }] } });
  await app.ask('Colours');
  await compact(app);
  await app.button('New chat').click();
  await app.ask('Other');
  world.release('go');
  await expect(app.row('Colours (continued)')).toBeVisible();
  await expect(card(app)).toHaveCount(0);
  await app.open('Colours (continued)');
  await expect(card(app)).toHaveValue('We chose blue.');
});
