import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { Headless } from '../../support/headless';
import { test } from '../../support/unit';
import { exchanges, isAlive } from '../../support/world';

test.for([
  { replay: 'before', version: '0.18.2' },
  { replay: 'after', version: '0.14.0' },
  { replay: 'none', version: '0.11.0' },
] as const)('a stored chat resumes in its own folder, each message once, on $version', async (faults, { world }) => {
  const folder = join(world.home, 'its own');
  mkdirSync(folder);
  world.seed('old', exchanges(2), { folder });
  world.faults(faults);
  const app = new Headless(world, { chatId: 'old' });
  await app.ask('One');
  await app.restartAgent();
  await app.ask('Two');
  expect(app.lines).toEqual([
    'Question 0 → Answer 0',
    'Question 1 → Answer 1',
    'One → You said: One',
    'Two → You said: Two',
  ]);
  expect(world.received('session/load')[0]).toMatchObject({ params: { sessionId: 'old', cwd: folder } });
});

test('up to 0.17, a compression chain goes on in its first session', async ({ world }) => {
  world.seedChain(
    'long',
    [
      ['One', 'Uno'],
      ['Two', 'Dos'],
    ],
    'Chain',
  );
  world.faults({ version: '0.17.0' });
  const app = new Headless(world, { chatId: 'long' });
  await app.ask('Three');
  await app.restartAgent();
  expect(app.lines).toEqual(['One → Uno', 'Two → Dos', 'Three → You said: Three']);
  expect(world.received('session/load').map(({ params }) => params.sessionId)).toEqual(['long', 'long']);
});

test('up to 0.16, typing starts Hermes but only Send loads the session', async ({ world }) => {
  world.seed('old', exchanges(1));
  world.faults({ version: '0.16.0' });
  const app = new Headless(world, { chatId: 'old' });
  app.chat.saveDraft({ text: 'Typing' });
  await expect.poll(() => app.view.agent.type).toBe('parked');
  expect(world.received('session/load')).toEqual([]);
  await app.ask('Typing');
  expect(app.lines.at(-1)).toBe('Typing → You said: Typing');
});

test('another session from resume counts as not restored, and the message is not sent', async ({ world }) => {
  world.seed('old', exchanges(1));
  world.faults({
    greeting: { agentCapabilities: { sessionCapabilities: { resume: {} } } },
    answers: { 'session/resume': { _meta: { hermes: { sessionProvenance: { acpSessionId: 'other' } } } } },
  });
  const app = new Headless(world, { chatId: 'old' });
  app.send('Remember me?');
  await expect.poll(() => app.view.agent).toMatchObject({ type: 'failed', failure: { kind: 'not-restored' } });
  expect([app.view.outbox.map(({ state }) => state), world.prompts()]).toEqual([['returned'], []]);
});

test('the three idle chats that were watched last keep their agents, and older ones are let go', async ({
  world,
  workspace,
}) => {
  for (let index = 0; index < 5; index++) {
    const watching = new AbortController();
    const chat = workspace.create(`chat ${index}`, world.project);
    workspace.watch(chat, watching.signal);
    chat.send({ id: `message ${index}`, text: `Chat ${index}` });
    await expect.poll(() => chat.view.turns).toHaveLength(1);
    watching.abort();
  }
  // A chat is idle once the snapshot after its turn is taken.
  await expect.poll(() => workspace.chats.map(({ id }) => id)).toEqual(['chat 2', 'chat 3', 'chat 4']);
  const alive = () => world.received('session/prompt').map(({ pid }) => isAlive(pid));
  await expect.poll(alive).toEqual([false, false, true, true, true]);
});

test('an agent that missed a turn from elsewhere is replaced before the next prompt', async ({ world }) => {
  const app = new Headless(world);
  await app.ask('Mine');
  world.db.append(app.view.sessionId!, { role: 'user', content: 'Theirs' });
  world.db.append(app.view.sessionId!, { role: 'assistant', content: 'Noted' });
  await app.ask('Mine again');
  expect(app.lines).toEqual(['Mine → You said: Mine', 'Theirs → Noted', 'Mine again → You said: Mine again']);
  expect(world.model.lastSeen()).toContain('user: Theirs');
});

test('guidance that died with its agent returns to the queue, and waits there', async ({ world }) => {
  const app = new Headless(world);
  app.send('Talk #slow5000');
  await app.untilSaid('w3');
  app.chat.steer('be brief');
  process.kill(world.agents()[0]!.pid, 'SIGKILL');
  await expect.poll(() => app.view.outbox).toMatchObject([{ message: { text: 'be brief' }, state: 'held' }]);
  expect(app.view.turns[0]!.parts.map(({ type }) => type)).toEqual(['text']);
});

test('an agent whose session was reset elsewhere is replaced before the next prompt', async ({ world }) => {
  const app = new Headless(world);
  await app.ask('The word is quince');
  world.db.sqlite.exec('DELETE FROM messages');
  await app.ask('Which word?');
  expect(world.model.lastSeen()).toEqual(['user: Which word?']);
});

test('a message whose prompt had not gone out when the app quit is still in the queue', async ({ world }) => {
  const app = new Headless(world);
  await app.ask('One');
  app.send('Two');
  expect(app.view.open?.prompt?.text).toBe('Two');
  const again = await app.relaunch();
  expect([again.lines, again.view.outbox]).toMatchObject([['One → You said: One'], [{ message: { text: 'Two' } }]]);
  expect(world.prompts()).toEqual(['One']);
});
