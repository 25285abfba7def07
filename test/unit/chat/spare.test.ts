import { appendFileSync, existsSync, mkdirSync, readdirSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { Repository } from '#main/changes/repository';
import { SpareSlot } from '#main/chat/agent-pool';
import { giveHeadStart } from '#main/chat/head-start';
import { Headless } from '../../support/headless';
import { signal, test } from '../../support/unit';
import type { World } from '../../support/world';

const PATIENT = { timeout: 60_000 };

/** Stores a chat in a folder of that name, and opens it. */
async function read(world: World, name: string, options: Headless['options'] = {}) {
  const folder = dirname(world.write(`${name}/notes.txt`, ''));
  world.seed(name, ['One', 'Un'], { folder });
  const app = new Headless(world, { chatId: name, store: `${name}.db`, ...options });
  await app.atRest();
  return app;
}

const foldersOf = (agents: { cwd: string }[]) => agents.map(({ cwd }) => cwd.split('/').at(-1));

const untilWarm = (world: World, count: number) =>
  expect.poll(() => world.received('_petasos/warm_up'), PATIENT).toHaveLength(count);

const hasSnapshots = ({ home }: World) =>
  existsSync(join(home, 'snapshots')) && readdirSync(join(home, 'snapshots')).length > 0;

test('a chat that stays in view gets a warm spare, which loads it only for a message', async ({ world }) => {
  world.extend();
  const app = await read(world, 'old');
  const rows = world.rows('old');
  await app.keepInView();
  await untilWarm(world, 1);
  const [spare] = world.agents();
  expect([foldersOf(world.agents()), app.view.agent.type]).toEqual([['old'], 'none']);
  expect([world.received('session/load'), world.received('session/new'), world.rows('old')]).toEqual([[], [], rows]);
  expect(hasSnapshots(world), "the files of another client's chat are not copied").toBe(false);

  await app.ask('Two');
  expect(world.received('session/prompt').map(({ pid }) => pid)).toEqual([spare!.pid]);
  await untilWarm(world, 2);
  await app.quit();
  expect(world.agents()).toEqual([]);
});

test('a new chat that stays in view has its folder read, and no spare beside its agent', async ({ world }) => {
  world.extend();
  const app = new Headless(world);
  await app.atRest();
  expect(hasSnapshots(world)).toBe(false);
  await app.keepInView();
  expect([hasSnapshots(world), world.agents().length]).toEqual([true, 1]);
});

test("a head start's snapshot that is still to come hides none of a turn's changes", async ({ world }) => {
  world.extend();
  const app = new Headless(world);
  await app.atRest();
  await app.chat.changes.noteTyping();
  const repository = await app.workspace.context.snapshots.open(world.project, signal);
  const slow = Promise.withResolvers<void>();
  void repository.exclusive(() => slow.promise, signal);
  const take = vi.spyOn(Repository.prototype, 'takeFirst');
  onTestFinished(() => take.mockRestore());
  void app.keepInView();
  await expect.poll(() => take.mock.calls, PATIENT).toHaveLength(1);

  app.send('Go #shelledit');
  await expect.poll(() => app.lines.at(-1), PATIENT).toContain('The shell has changed');
  slow.resolve();
  await app.atRest();
  await expect.poll(() => app.chat.changes.isBusy, PATIENT).toBe(false);
  expect(await app.chat.changes.listSince(app.view.turns[0]!.id)).not.toEqual([]);
});

test('chats that are only passed start nothing', async ({ world }) => {
  world.extend();
  const [first, last] = [await read(world, 'first'), await read(world, 'last')];
  const inView = new AbortController();
  const passed = first.keepInView(inView.signal);
  inView.abort();
  await Promise.all([passed, last.keepInView()]);
  await untilWarm(world, 1);
  expect(foldersOf(world.received('start'))).toEqual(['last']);
});

test('the app has one spare, and the end of a turn elsewhere leaves it to the chat in view', async ({ world }) => {
  world.extend();
  const spare = new SpareSlot();
  const [left, right] = [await read(world, 'left', { spare }), await read(world, 'right', { spare })];
  await left.keepInView();
  await untilWarm(world, 1);
  const inView = new AbortController();
  await right.keepInView(inView.signal);
  await expect.poll(() => foldersOf(world.agents()), PATIENT).toEqual(['right']);

  await left.ask('Two');
  left.workspace.context.pool.discardSpare();
  expect(spare.spare?.folder).toBe(join(world.home, 'right'));
  inView.abort();
  await left.ask('Three');
  await expect.poll(() => foldersOf(world.agents()), PATIENT).toEqual(['left', 'left']);
});

test("one workspace never takes another's spare, which may be of another server or profile", async ({ world }) => {
  world.extend();
  const spare = new SpareSlot();
  const app = await read(world, 'old', { spare });
  await app.keepInView();
  await untilWarm(world, 1);
  await new Headless(world, { chatId: 'old', spare }).ask('Two');
  expect(world.received('session/prompt')[0]!.pid).not.toBe(world.received('start')[0]!.pid);
});

test.for(['.hermes/config.yaml', '.hermes/.env', '.hermes/plugins', 'venv/bin/hermes', '.git/index'])(
  'a spare from before a change of %s is ended, not used',
  async (path, { world }) => {
    world.extend();
    const app = await read(world, 'old');
    await app.keepInView();
    await untilWarm(world, 1);
    const { pid } = world.agents()[0]!;
    if (existsSync(join(world.home, path))) appendFileSync(join(world.home, path), '\n');
    else world.write(path, '\n');
    await app.ask('Two');
    expect(world.received('session/prompt')[0]!.pid).not.toBe(pid);
    await expect.poll(() => world.agents().map((agent) => agent.pid), PATIENT).not.toContain(pid);
  },
);

test('a spare is not used once another folder has taken the place of its own', async ({ world }) => {
  world.extend();
  const app = await read(world, 'old');
  await app.keepInView();
  await untilWarm(world, 1);
  const { pid } = world.agents()[0]!;
  renameSync(join(world.home, 'old'), join(world.home, 'moved'));
  mkdirSync(join(world.home, 'old'));
  await app.ask('Two');
  expect(world.received('session/prompt')[0]!.pid).not.toBe(pid);
});

test('a reader hears nothing of a spare that dies, and a message starts another', async ({ world }) => {
  world.extend();
  const spare = new SpareSlot();
  const app = await read(world, 'old', { spare });
  await app.keepInView();
  await untilWarm(world, 1);
  process.kill(world.agents()[0]!.pid, 'SIGKILL');
  await expect.poll(() => spare.spare, PATIENT).toBeNull();
  expect([app.view.agent.type, app.view.notice, world.received('start').length]).toEqual(['none', null, 1]);
  await app.ask('Two');
  expect(app.lines.at(-1)).toBe('Two → You said: Two');
});

test.for<[string, (world: World) => void, string]>([
  ["the user's wrapper", (world) => world.installHermes('bin/hermes'), 'wrapper'],
  ['a gateway', (world) => world.write('acp_adapter/gateway_server.py', ''), 'gateway'],
  [
    "an MCP server's login",
    (world) => world.write('.hermes/config.yaml', 'mcp_servers: {notes: {url: "http://127.0.0.1", auth: OAuth}}'),
    'browser',
  ],
])('reading never starts %s', async ([, arrange, why], { world }) => {
  world.extend();
  arrange(world);
  const [spare, logged] = [new SpareSlot(), new Array<string>()];
  const app = await read(world, 'old', { spare, log: (_source, line) => void logged.push(line) });
  await app.keepInView();
  expect([spare.spare, app.view.notice, logged.at(-1)]).toEqual([null, null, expect.stringContaining(why)]);
});

test('reading starts nothing on a server that is not connected', async ({ world }) => {
  world.extend();
  const spare = new SpareSlot();
  const { workspace, chat } = await read(world, 'old', { spare });
  await giveHeadStart(workspace.context, { status: { type: 'connecting' } }, chat, signal);
  expect(spare.spare).toBeNull();
});
