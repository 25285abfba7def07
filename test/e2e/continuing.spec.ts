import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../support/app.ts';
import { exchanges, isAlive } from '../support/world.ts';

for (const [replay, version] of [
  ['before', '0.18.2'],
  ['after', '0.14.0'],
  ['none', '0.11.0'],
] as const) {
  test(`a stored chat resumes in its own folder, each message once, with the replay of ${version}`, async ({
    world,
    launch,
  }) => {
    const folder = join(world.home, 'its own');
    mkdirSync(folder);
    world.seed('old', exchanges(10), { title: 'Old', folder });
    world.faults({ replay, version });
    const app = await launch();
    await app.open('Old');
    for (const round of [1, 2, 3]) {
      await app.ask(`Round ${round}`);
      await app.send('/restart');
    }
    await app.saveTo(join(world.home, 'out.json'));
    await app.rowMenu('Old', 'Export as JSON');
    await expect(app.page.getByText('out.json')).toBeVisible();
    const messages = JSON.parse(world.read('out.json')).turns.flatMap((turn) => [
      turn.prompt?.text,
      ...turn.parts.map((part) => part.text),
    ]);
    expect(messages).toEqual([
      ...exchanges(10),
      ...[1, 2, 3].flatMap((round) => [`Round ${round}`, `You said: Round ${round}`]),
    ]);
    expect(world.received('session/load')[0]).toMatchObject({ params: { sessionId: 'old', cwd: folder } });
  });
}

for (const [version, loaded] of [
  ['0.18.2', 'long-2'],
  ['0.17.0', 'long'],
]) {
  test(`a compression chain is one chat, and ${version} goes on where its context is`, async ({ world, launch }) => {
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
    world.faults({ version });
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
    await expect(app.sessions.getByRole('listitem')).toHaveText([/Chain/]);
    expect(world.received('session/load').map(({ params }) => params.sessionId)).toEqual([loaded, loaded]);
  });
}

test('up to 0.16, typing starts Hermes but only Send loads the session', async ({ world, launch }) => {
  world.seed('old', exchanges(1), { title: 'Old' });
  world.faults({ version: '0.16.0' });
  const app = await launch();
  await app.ready();
  await app.open('Old');
  await app.composer.fill('Typing');
  await expect.poll(() => world.received('initialize')).toHaveLength(2);
  await expect(app.status).toHaveText('');
  expect(world.received('session/load')).toEqual([]);
  await app.ask('Typing');
});

const FALSE_SUCCESSES = {
  'an empty answer to load': { answers: { 'session/load': {} } },
  'another session from resume': {
    greeting: { agentCapabilities: { sessionCapabilities: { resume: {} } } },
    answers: { 'session/resume': { _meta: { hermes: { sessionProvenance: { acpSessionId: 'other' } } } } },
  },
};

for (const [name, faults] of Object.entries(FALSE_SUCCESSES)) {
  test(`${name} counts as not restored, and the draft is kept`, async ({ world, launch }) => {
    world.seed('old', exchanges(1), { title: 'Old' });
    world.faults(faults);
    const app = await launch();
    await app.open('Old');
    await app.composer.fill('Remember me?');
    await app.composer.press('Enter');
    await expect(app.main).toContainText('could not restore this chat');
    await expect(app.composer).toHaveValue('Remember me?');
    expect(world.prompts()).toEqual([]);
  });
}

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

test('the three idle chats that were shown last keep their agents, and older ones are retired', async ({
  world,
  app,
}) => {
  for (let index = 0; index < 5; index++) {
    await app.ask(`Chat ${index}`);
    await app.button('New chat').click();
  }
  await app.ready();
  const chatsWithAgents = () =>
    world
      .received('session/prompt')
      .filter(({ pid }) => isAlive(pid))
      .map(({ params }) => params.prompt[0]?.text);
  await expect.poll(chatsWithAgents).toEqual(['Chat 2', 'Chat 3', 'Chat 4']);
  // An agent that is being retired can still be alive for a moment. One that answers was kept.
  await app.open('Chat 2');
  await app.ask('Again');
  const pids = world.received('session/prompt').map(({ pid }) => pid);
  expect(pids.at(-1)).toBe(pids[2]);
  // Besides those three there can be the new chat's, and a spare.
  await expect.poll(() => world.agents().length).toBeLessThanOrEqual(5);
});

test('when the agent dies the partial reply stays, it reconnects, and nothing is sent again', async ({
  world,
  app,
}) => {
  await app.send('Talk #slow5000');
  await expect(app.transcript).toContainText('w3');
  process.kill(world.agents()[0]!.pid, 'SIGKILL');
  await expect(app.status).toContainText('Reconnecting (1/5)…');
  await app.ready();
  await expect(app.transcript).toContainText(/w0 w1 w2[^]*Interrupted/);
  await app.ask('Still there?');
  expect(world.prompts()).toEqual(['Talk #slow5000', 'Still there?']);
});

test('what Hermes stored before it died is merged, and counted', async ({ world, app }) => {
  const stored = [{ store: { role: 'user', content: 'Go' } }, { store: { content: 'Half and the rest.' } }];
  world.faults({ turns: { Go: [{ say: 'Half' }, { until: 'die' }, ...stored, { exit: 3 }] } });
  await app.send('Go');
  await expect(app.transcript).toContainText('Half');
  world.release('die');
  await expect(app.transcript.locator('.markdown')).toHaveText(['Half and the rest.']);
  await expect(app.main).toContainText('Resynced 1 new message');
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

test('a kill of the app loses no draft, queued message, error or partial reply', async ({ world, launch }) => {
  const first = await launch();
  await first.ask('#status429', 'rate limit');
  await first.send('Talk #slow5000');
  await expect(first.transcript).toContainText('w9');
  await first.send('Queued');
  await first.composer.fill('Half a thought');
  await first.page.reload();
  await expect(first.composer).toHaveValue('Half a thought');
  await expect(first.button('Stop')).toBeVisible();
  await first.kill();

  const app = await launch({ again: true });
  await expect(app.composer).toHaveValue('Half a thought');
  await expect(app.transcript).toContainText(/rate limit[^]*w0 w1 .* w9[^]*Interrupted/);
  await expect(app.page.getByRole('region', { name: 'Queue' })).toContainText(/paused[^]*Queued/);
  expect(world.prompts()).toEqual(['#status429', 'Talk #slow5000']);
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
  const live = await first.transcript.textContent();
  await first.quit();
  await expect((await launch({ again: true })).transcript).toHaveText(live!);
});

test('an agent that missed a turn from elsewhere is replaced, also if its chat was not in front', async ({
  world,
  app,
}) => {
  await app.ask('Mine');
  const { pid, params } = world.received('session/prompt')[0]!;
  await app.button('New chat').click();
  await app.ready();
  world.db.append(String(params.sessionId), { role: 'user', content: 'Theirs' });
  world.db.append(String(params.sessionId), { role: 'assistant', content: 'Noted' });
  await app.open('Mine');
  await expect(app.transcript).toContainText('Noted');
  await app.ask('Mine again');
  expect(world.received('session/prompt')[1]!.pid).not.toBe(pid);
});
