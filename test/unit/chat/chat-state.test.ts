import { expect, onTestFinished } from 'vitest';
import { renameChat } from '#main/chat/chat-actions';
import { ChatMarks } from '#main/chat/chat-marks';
import { listChats } from '#main/chat/offline';
import { SlashRouter } from '#main/chat/slash-router';
import { TurnSlots } from '#main/chat/turn-slots';
import { Store } from '#main/store/store';
import { statusLabel } from '#shared/transcript/labels';
import { toolCalls } from '#shared/transcript/model';
import { useHermes } from '../../support/any-hermes';
import { Headless, serveWorld } from '../../support/headless';
import { signal, test } from '../../support/unit';

const allowed = ({ view }: Headless) => Object.entries(view.can).flatMap(([name, can]) => (can ? name : []));

test('what can be done follows what the chat is doing', async ({ world }) => {
  world.faults({ turns: { Hold: [{ say: 'Wait' }, { until: 'go' }] } });
  const app = new Headless(world);
  expect([app.view.activity, allowed(app)]).toEqual([
    'idle',
    ['send', 'chooseModel', 'continueInTerminal', 'attachImages'],
  ]);
  app.send('Hold');
  expect(app.view.activity).toBe('sending');
  await app.untilSaid('Wait');
  await expect
    .poll(() => [app.view.activity, allowed(app)])
    .toEqual(['working', ['send', 'stop', 'steer', 'attachImages']]);
  world.release('go');
  await app.atRest();
  expect(allowed(app)).toEqual([
    'send',
    'askAgain',
    'edit',
    'compact',
    'compress',
    'fork',
    'chooseModel',
    'continueInTerminal',
    'attachImages',
  ]);

  world.seed('elsewhere', ['Hi', 'Ho'], { source: 'cli' });
  const other = new Headless(world, { chatId: 'elsewhere' });
  await other.atRest();
  expect(allowed(other)).toEqual(['compact', 'chooseModel', 'continueInTerminal', 'attachImages']);
  expect(() => other.send('More')).toThrow('began in cli');
});

test('past the limit on working agents a message waits, says so, and goes when there is room', async ({ world }) => {
  world.faults({ turns: { Hold: [{ say: 'Wait' }, { until: 'go' }] } });
  const slots = new TurnSlots(1);
  const first = new Headless(world, { slots });
  first.send('Hold');
  await first.untilSaid('Wait');
  const second = new Headless(world, { slots });
  second.send('Next');
  expect([second.view.activity, second.view.agent.type]).toEqual(['no-room', 'none']);
  world.release('go');
  await second.atRest();
  expect(second.lines).toEqual(['Next → You said: Next']);
});

test('on a full disk a queued message is not sent until its leaving the queue is saved', async ({ world }) => {
  world.faults({ turns: { Hold: [{ say: 'Wait' }, { until: 'go' }, { say: ' over' }] } });
  const app = new Headless(world);
  app.send('Hold');
  await app.untilSaid('Wait');
  app.send('Queued');
  app.database.run('PRAGMA query_only = ON');
  world.release('go');
  await expect.poll(() => app.view.outbox).toMatchObject([{ state: 'held' }]);
  expect([app.view.notice?.type, world.prompts()]).toEqual(['trouble', ['Hold']]);
  app.database.run('PRAGMA query_only = OFF');

  const again = await app.relaunch();
  again.chat.command({ type: 'resumed' });
  await again.atRest();
  expect(world.prompts()).toEqual(['Hold', 'Queued']);
  expect(again.lines[0]).toMatch(/^Hold → Wait over/);
});

test('an answer that a stalled link delivers after Hermes gave up says that it came too late', async ({ world }) => {
  world.faults({ permissionMs: 1500 });
  const { route, proxy } = await serveWorld(world);
  const app = new Headless(world, { route });
  app.chat.changed.add(({ requests: [request] }) => {
    if (!request) return;
    proxy.stall();
    app.chat.command({ type: 'answered', requestId: request.id, optionId: 'allow_once' });
  });
  app.send('Clean #risky');
  await expect.poll(() => world.model.calls()).toHaveLength(2);
  proxy.recover();
  await app.atRest();
  expect(toolCalls(app.view.turns[0]!).map(statusLabel)).toEqual(['Your answer came too late']);
});

test('a name given before the first message stays when Hermes makes a title', async ({ world }) => {
  await useHermes(world, '0.19.0');
  const app = new Headless(world);
  await renameChat(app.workspace, app.chat, 'My name', signal);
  await app.ask('Hello');
  await expect
    .poll(() => world.db.sqlite.prepare('SELECT title FROM sessions WHERE title IS NOT NULL').all())
    .toHaveLength(1);
  const again = await app.relaunch();
  const { chats } = await listChats(again.workspace.context, { limit: 5, automated: false }, signal);
  expect([again.view.title, ...chats.map(({ title }) => title)]).toEqual(['My name', 'My name']);
});

test('a load that fails after its chat was left shows on its row', async ({ world, workspace, database }) => {
  world.seed('stored', ['Hi', 'Ho']);
  world.faults({ answers: { 'session/load': {} } });
  const store = new Store(database.path);
  const life = new AbortController();
  onTestFinished(() => {
    life.abort();
    store.database.close();
  });
  const marks = new ChatMarks(workspace, store, life.signal);
  const visit = (chatId: string, act = (_chat: ReturnType<typeof workspace.open>) => {}) => {
    const watching = new AbortController();
    const chat = workspace.open(chatId);
    workspace.watch(chat, watching.signal);
    act(chat);
    watching.abort();
  };
  visit('stored', (chat) => chat.send({ id: 'go', text: 'Go' }));
  await expect.poll(() => marks.all()).toMatchObject([{ state: 'failed' }]);
  visit('another');
  expect(await marks.all()).toMatchObject([{ state: 'failed' }]);
});

test('what is typed is routed: to Hermes, to an action, through an alias, or to a question first', async ({
  world,
}) => {
  world.write(
    '.hermes/config.yaml',
    'quick_commands: {wipe: {type: alias, target: /reset}, loop: {type: alias, target: /loop}, hi: {type: exec, command: echo hello}}',
  );
  const app = new Headless(world);
  await app.ask('Start');
  const router = new SlashRouter(app.workspace.context, app.chat, signal);
  const submit = (text: string) => router.submit(crypto.randomUUID(), { text, attachments: [] });
  expect(await submit('/fork')).toMatchObject({ type: 'action', action: 'fork' });
  expect(await submit('/COMPRESS')).toMatchObject({
    type: 'confirm',
    erasure: 'compress',
    name: 'compact',
    erasesRows: true,
  });
  expect(await submit('/compact')).toMatchObject({ type: 'confirm', erasure: 'compress', erasesRows: true });
  expect(await submit('/wipe')).toMatchObject({ type: 'confirm', erasure: 'reset' });
  expect(await submit('/queue /reset')).toMatchObject({ type: 'confirm', erasure: 'reset' });
  await expect(submit('/steer')).rejects.toThrow('needs some text');
  await submit('/hi');
  await expect.poll(() => app.view.notice).toMatchObject({ type: 'output', text: 'hello' });
  for (const text of ['/steer idle words', '/queue later', '/loop', '/version']) await submit(text);
  await app.atRest();
  expect(world.prompts()).toEqual(['Start', 'idle words', 'later', '/loop', '/version']);
});
