import { expect, test } from '../support/app.ts';
import { longTalk } from '../support/long-talk.ts';
import { exchanges } from '../support/world.ts';

test('a compression chain is one chat, and goes on where its context is', async ({ world, launch }) => {
  const summary = '[CONTEXT SUMMARY]: We spoke of **blue**.';
  world.seedChain(
    'long',
    [
      ['One', 'Uno'],
      [summary, 'Noted', 'Two', 'Dos'],
      ['Three', 'Tres'],
    ],
    'Chain',
  );
  const app = await launch();
  await app.open('Chain');
  await expect(app.transcript).toContainText('Tres');
  await expect(app.transcript).not.toContainText('blue');
  await app.button('Earlier messages were summarised').click();
  await expect(app.transcript.locator('strong')).toHaveText('blue');
  await app.ask('Four');
  await app.send('/restart');
  await app.ask('Five');
  await expect(app.bubbles).toHaveText(['One', 'Two', 'Three', 'Four', 'Five']);
  await expect(app.sessions.getByRole('listitem')).toHaveCount(1);
  expect(world.received('session/load').map(({ params }) => params.sessionId)).toEqual(['long-2', 'long-2']);
});

test('an empty answer to load counts as not restored, and the draft is kept', async ({ world, launch }) => {
  world.seed('old', exchanges(1), { title: 'Old' });
  world.faults({ answers: { 'session/load': {} } });
  const app = await launch();
  await app.open('Old');
  await app.composer.fill('Remember me?');
  await app.composer.press('Enter');
  await expect(app.main).toContainText('could not restore this chat');
  await expect(app.composer).toHaveValue('Remember me?');
  expect(world.prompts()).toEqual([]);
});

test('chats work side by side, and each keeps its own draft, request and state', async ({ world, app }) => {
  world.faults({ turns: { Slow: [{ say: 'Begun.' }, { until: 'end' }, { say: ' Ended.' }] } });
  await app.send('Slow');
  await app.composer.fill('Draft one');
  await app.button('New chat').click();
  await app.send('Clean #risky');
  await app.button('New chat').click();
  await app.ask('Third');
  await expect(app.row('Slow')).toContainText('Working');
  await expect(app.row('Clean #risky')).toContainText('Needs you');
  await expect(app.sheet).toBeHidden();
  world.release('end');
  await expect(app.row('Slow')).toContainText('Unread');
  await app.open('Slow');
  await expect(app.transcript).toContainText('Begun. Ended.');
  await expect(app.composer).toHaveValue('Draft one');
  await expect(app.row('Slow')).not.toContainText('Unread');
  await app.open('Clean #risky');
  await expect(app.sheet).toBeVisible();
});

test('when the agent dies the partial reply stays, it reconnects, and nothing is sent again', async ({
  world,
  app,
  release,
}) => {
  const talk = longTalk(release);
  await app.send(talk.prompt);
  await expect(app.transcript).toContainText('w3');
  process.kill(world.agents()[0]!.pid, 'SIGKILL');
  await expect(app.status).toContainText('Reconnecting (1/5)…');
  await app.ready();
  await expect(app.transcript).toContainText(talk.afterKill);
  await app.ask('Still there?');
  expect(world.prompts()).toEqual([talk.prompt, 'Still there?']);
});

test('after five tries the connection is called lost, and Reconnect tries again', async ({ world, app }) => {
  await app.ask('Hello');
  world.faults({ exit: 1 });
  for (const { pid } of world.agents()) process.kill(pid, 'SIGKILL');
  await expect(app.status).toContainText('Reconnecting (5/5)…');
  await expect(app.main).toContainText('Connection lost');
  world.faults({});
  await app.button('Reconnect').click();
  await app.ask('Back');
});

test('a kill of the app loses no draft, queued message, error or partial reply', async ({ world, launch, release }) => {
  const talk = longTalk(release);
  const first = await launch();
  await first.ask('#status429', 'rate limit');
  await first.send(talk.prompt);
  await expect(first.transcript).toContainText('w8 w9');
  await first.send('Queued');
  await first.composer.fill('Half a thought');
  await first.page.reload();
  await expect(first.composer).toHaveValue('Half a thought');
  await expect(first.button('Stop')).toBeVisible();
  await first.kill();

  const app = await launch({ again: true });
  await expect(app.composer).toHaveValue('Half a thought');
  await expect(app.transcript).toContainText(/rate limit[^]*w0 w1 .* w9/);
  await expect(app.transcript).toContainText(talk.afterKill);
  await expect(app.page.getByRole('region', { name: 'Queue' })).toContainText(/paused[^]*Queued/);
  expect(world.prompts()).toEqual(['#status429', talk.prompt]);
  await app.button('Resume').click();
  await app.finished('You said: Queued');
});

test('a chat looks the same reopened as it did live', async ({ launch }) => {
  const first = await launch();
  await first.ask('#tools', 'three lines');
  await first.send('#edit');
  await first.sheet.getByRole('button', { name: 'Allow edit' }).click();
  await expect(first.sheet).toContainText('new.txt');
  await first.sheet.getByRole('button', { name: 'Deny' }).click();
  await first.finished('Both edits');
  await expect(first.transcript).not.toContainText('No result');
  await expect(first.transcript).toContainText('1 file changed');
  const live = await first.transcript.textContent();
  await first.quit();
  await expect((await launch({ again: true })).transcript).toHaveText(live!);
});
