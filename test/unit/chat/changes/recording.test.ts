import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { z } from 'zod';
import { deleteChat } from '#main/chat/chat-actions';
import { eraseSnapshots } from '#main/desktop/remove-server';
import { WHOLE_CHAT } from '#shared/changes';
import { Reviewer } from '../../../support/chat-changes';
import { Headless, serveWorld } from '../../../support/headless';
import { slowGit } from '../../../support/slow-git';
import { test } from '../../../support/unit';
import type { World } from '../../../support/world';

const WAIT = { timeout: 30_000 };
const never = new AbortController().signal;

function start(world: World, options?: Headless['options']) {
  const app = new Headless(world, options);
  return { app, changes: new Reviewer(app.chat, world) };
}

test("a turn has its own changes, without the user's edits before and after it", async ({ world }) => {
  const { app, changes } = start(world);
  await app.ask('Hello');
  expect(await changes.sets()).toEqual([]);
  world.write('project/mine.txt', 'before\n');
  const set = await changes.turn('Change it\nplease', { 'notes.txt': 'alpha\nBETA\ngamma\n', 'new.txt': 'a\nb\n' });
  world.write('project/mine.txt', 'after\n');

  const turnId = app.view.turns[1]!.id;
  expect(set).toMatchObject({ turnId, title: 'Change it', files: 2, added: 3, removed: 1, caveats: [], failure: null });
  expect(await changes.list(set.id)).toEqual(['new.txt new +2 −0', 'notes.txt +1 −1']);
  expect((await app.relaunch()).view.changes.sets).toEqual([set]);
});

test('a running turn is listed as far as it has got', async ({ world }) => {
  const { changes } = start(world);
  await changes.hold('Go');
  world.write('project/one.txt', '1\n');
  expect(await changes.list(changes.view.sets[0]!.id)).toEqual(['one.txt new +1 −0']);
  world.write('project/two.txt', '2\n');
  expect(await changes.list(WHOLE_CHAT)).toEqual(['one.txt new +1 −0', 'two.txt new +1 −0']);
});

test('queued turns each have their own changes', async ({ world }) => {
  const { app, changes } = start(world);
  const end = await changes.hold('First');
  app.send('Second #shelledit');
  world.write('project/first.txt', '1\n');
  end();
  await app.atRest();
  expect(await Promise.all((await changes.sets()).map(({ id }) => changes.list(id)))).toEqual([
    ['first.txt new +1 −0'],
    ['made.bin new binary', 'notes.txt +1 −0'],
  ]);
});

test("the whole chat is the turns' net change, without the user's edits between them", async ({ world }) => {
  const { changes } = start(world);
  world.write('project/a.txt', '1\n2\n3\n4\n5\n');
  await changes.turn('One', { 'a.txt': 'one\n2\n3\n4\n5\n', 'notes.txt': 'other\n' });
  world.write('project/a.txt', 'one\n2\nmine\n4\n5\n');
  world.write('project/mine.txt', 'mine\n');
  const last = await changes.turn('Two', { 'a.txt': 'one\n2\nmine\n4\nfive\n', 'notes.txt': 'alpha\nbeta\ngamma\n' });
  expect(await changes.list(WHOLE_CHAT)).toEqual(['a.txt +2 −2']);

  await changes.undo({ setId: last.id, file: 'a.txt' });
  expect(await changes.list(WHOLE_CHAT)).toEqual(['a.txt +1 −1']);
  await changes.undo({ setId: WHOLE_CHAT, file: 'a.txt' });
  expect(world.read('project/a.txt')).toBe('1\n2\nmine\n4\n5\n');
  expect(await changes.list(WHOLE_CHAT)).toEqual(['a.txt +1 −1 undone']);
});

test.for(['stopped', 'cut'] as const)('a %s turn has its changes', async (outcome, { world }) => {
  const { app, changes } = start(world);
  app.send('Go #wait60');
  await app.untilToolRuns();
  world.write('project/half.txt', 'half\n');
  if (outcome === 'stopped') app.chat.command({ type: 'stop' });
  else process.kill(app.world.received('session/prompt')[0]!.pid, 'SIGKILL');
  expect(await changes.last()).toMatchObject({ files: 1, caveats: [] });
  expect(app.view.turns[0]!.outcome.type).toBe(outcome);
});

test('quitting in a turn takes its snapshot then, so that later edits stay out', async ({ world }) => {
  const { app, changes } = start(world);
  await changes.hold('Go');
  world.write('project/half.txt', 'half\n');
  await app.quit();
  world.write('project/mine.txt', 'mine\n');
  const again = start(world, { chatId: app.chat.id }).changes;
  expect(await again.list((await again.last()).id)).toEqual(['half.txt new +1 −0']);
});

test("background work that a kill left open does not take in the user's later edits", async ({ world }) => {
  const { app, changes } = start(world);
  await changes.turn('Go', { 'one.txt': '1\n' });
  app.database.run("UPDATE change_sets SET json = json_set(json, '$.kind', 'background', '$.isOpen', json('true'))");
  await app.quit();
  world.write('project/mine.txt', 'mine\n');
  const again = start(world, { chatId: app.chat.id }).changes;
  expect(await again.list(again.view.sets[0]!.id)).toEqual(['one.txt new +1 −0']);
  expect(await again.sets()).toMatchObject([{ files: 1, caveats: [] }]);
});

test('a turn that goes on under a relay is recorded to its end', { timeout: 120_000 }, async ({ world }) => {
  const { route } = await serveWorld(world);
  const { app, changes } = start(world, { route });
  const end = await changes.hold('Go');
  world.write('project/early.txt', '1\n');
  await app.quit();

  const again = start(world, { route, chatId: app.chat.id });
  await expect.poll(() => again.app.view.activity, WAIT).toBe('working-on-server');
  world.write('project/late.txt', '2\n');
  end();
  expect(await again.changes.list((await again.changes.last()).id)).toEqual([
    'early.txt new +1 −0',
    'late.txt new +1 −0',
  ]);
  expect(readdirSync(join(world.home, '.local/state/petasos/snapshots'))).toHaveLength(1);
});

test('a server that is removed in a turn is left with no snapshots', { timeout: 120_000 }, async ({ world }) => {
  const { route } = await serveWorld(world);
  const { app, changes } = start(world, { route });
  const end = await changes.hold('Go');
  await eraseSnapshots(app, never);
  end();
  await app.atRest();
  await app.quit();
  const root = join(world.home, '.local/state/petasos/snapshots');
  expect(readdirSync(root).flatMap((server) => readdirSync(join(root, server)))).toEqual([]);
});

test('after typing, the prompt does not wait for git, and its changes are still told apart', async ({ world }) => {
  const git = slowGit(world);
  const { app, changes } = start(world);
  await app.atRest();
  await app.chat.changes.noteTyping();
  world.write('project/mine.txt', 'saved just before Enter\n');
  git.hold();
  const end = await changes.hold('Go');
  expect(changes.view.isHoldingPrompt).toBe(false);
  world.write('project/notes.txt', 'rewritten\n');
  git.release();
  end();
  expect(await changes.list((await changes.last()).id)).toEqual(['notes.txt +1 −3']);
});

test("after typing, a snapshot that another chat takes does not hide the turn's first changes", async ({ world }) => {
  const { app, changes } = start(world);
  await app.atRest();
  const { signal } = new AbortController();
  const repository = await app.workspace.context.snapshots.open(world.project, signal);
  await app.chat.changes.noteTyping();
  const end = await changes.hold('Go');
  world.write('project/notes.txt', 'rewritten\n');
  await repository.take({}, signal);
  end();
  expect(await changes.list((await changes.last()).id)).toEqual(['notes.txt +1 −3']);
});

test("after typing too, a prompt waits for another chat's undo", async ({ world }) => {
  const { app, changes } = start(world);
  await app.atRest();
  const { folders } = app.workspace.context;
  const undo = {};
  folders.set(undo, { serverId: 'local', folder: world.project, title: 'Other', doing: 'undo' });
  await app.chat.changes.noteTyping();
  app.send('Go');
  await expect.poll(() => changes.view.isHoldingPrompt, WAIT).toBe(true);
  expect(world.prompts()).toEqual([]);
  folders.set(undo, null);
  await app.atRest();
  expect(world.prompts()).toEqual(['Go']);
});

test('a slow snapshot says so, and the prompt can go on without it', async ({ world }) => {
  const git = slowGit(world);
  git.hold();
  const { app, changes } = start(world);
  app.send('Go #shelledit');
  await expect.poll(() => changes.view.isHoldingPrompt, WAIT).toBe(true);
  expect(world.prompts()).toEqual([]);
  app.chat.changes.goOn();
  await app.atRest();
  expect(await changes.last()).toMatchObject({ files: 0, failure: { cause: expect.stringContaining('began before') } });

  git.release();
  expect(await changes.turn('Again', { 'next.txt': '' })).toMatchObject({ files: 1, failure: null });
});

test('Stop ends the wait for a snapshot', async ({ world }) => {
  slowGit(world).hold();
  const { app, changes } = start(world);
  app.send('Go');
  await expect.poll(() => changes.view.isHoldingPrompt, WAIT).toBe(true);
  app.chat.command({ type: 'stop' });
  await app.atRest();
  expect([app.lines, world.prompts(), changes.view.isHoldingPrompt]).toEqual([['Go → (stopped)'], [], false]);
});

test('in the home folder the chat works, and says why nothing is recorded', async ({ world }) => {
  const { app, changes } = start(world);
  app.chat.setFolder(world.home);
  await expect.poll(() => changes.view.unavailable?.cause, WAIT).toContain('home folder');
  await app.ask('Go #shelledit');
  expect(app.lines).toEqual(['Go #shelledit → The shell has changed the files.']);
  expect((await changes.last()).failure).toEqual(changes.view.unavailable);

  app.chat.setFolder(world.project);
  await expect.poll(() => changes.view.unavailable, WAIT).toBeNull();
});

test('switched off, nothing is written', async ({ world }) => {
  const { app, changes } = start(world, { settings: { takeSnapshots: false } });
  await app.chat.changes.noteTyping();
  await app.ask('Go #shelledit');
  expect((await changes.last()).failure?.remedy).toContain('Settings');
  expect(existsSync(join(world.home, 'snapshots'))).toBe(false);
});

test('switched off in the middle of a turn, no more is written', async ({ world }) => {
  const settings = { takeSnapshots: true };
  const { app, changes } = start(world, { settings });
  app.send('Go #wait60');
  await app.untilToolRuns();
  settings.takeSnapshots = false;
  world.write('project/private.txt', 'private\n');
  app.chat.command({ type: 'stop' });
  expect(await changes.last()).toMatchObject({ files: 0, failure: { cause: expect.stringContaining('switched off') } });
});

test("an edit tool's change that no snapshot has is listed with the reason", async ({ world }) => {
  world.write('project/.gitignore', 'build/\n');
  const paths = ['build/out.js', '.env', join(world.home, 'elsewhere.txt'), 'kept.txt'];
  const calls = paths.map((path) => ({ calls: [{ name: 'write_file', args: { path, content: 'x\n' } }] }));
  world.faults({ replies: { Go: [...calls, { text: 'Done.' }] } });
  const { app, changes } = start(world);
  app.chat.changed.add(({ requests: [request] }) => {
    if (request) app.chat.command({ type: 'answered', requestId: request.id, optionId: 'allow_once' });
  });
  await app.ask('Go');
  const { files, omitted } = await changes.last();
  expect(files).toBe(1);
  expect(omitted.map(({ path, why }) => [path.replace(`${world.project}/`, ''), why])).toEqual([
    ['build/out.js', 'ignored'],
    ['.env', 'secret'],
    [paths[2], 'outside'],
  ]);
});

test.for([
  ['config.yaml', '\ufeffterminal:\r\n  backend: "Docker"\r\n'],
  ['.env', '\ufeffTERMINAL_ENV="docker"\r\n'],
])('a terminal backend in %s is told of', async ([file, text], { world }) => {
  world.write(`.hermes/${file}`, text!);
  const { app, changes } = start(world);
  await app.ask('Hello', 'Go #wait0');
  expect(await changes.sets()).toMatchObject([{ files: 0, caveats: [{ type: 'backend', name: 'docker' }] }]);
});

test("deleting a chat removes its snapshots, and leaves another chat's", async ({ world }) => {
  const { app, changes } = start(world);
  await changes.turn('One', { 'one.txt': '1\n' });
  const other = new Reviewer(app.workspace.create(randomUUID(), world.project), world);
  app.workspace.watch(other.chat, never);
  const set = await other.turn('Two', { 'two.txt': '2\n' });

  await deleteChat(app.workspace, app.chat, never);
  expect(await other.undo({ setId: set.id })).toEqual({ type: 'done', files: 1 });
  await deleteChat(app.workspace, other.chat, never);
  expect(readdirSync(join(world.home, 'snapshots'))).toEqual([]);
  expect(app.database.all(z.unknown(), 'SELECT id FROM change_sets UNION ALL SELECT id FROM undos')).toEqual([]);
});

test('deleting a chat says so if its snapshots stay', async ({ world }) => {
  world.program('bin/git', `[ -e '${world.home}/broken' ] && exit 1\nexec /usr/bin/git "$@"`);
  const { app, changes } = start(world);
  await changes.turn('One', { 'one.txt': '1\n' });
  const other = new Reviewer(app.workspace.create(randomUUID(), world.project), world);
  await other.turn('Two', { 'two.txt': '2\n' });
  world.write('broken', '');
  expect((await deleteChat(app.workspace, app.chat, never))?.cause).toContain('its snapshots are still on the disk');
  expect(app.workspace.context.index.find(app.chat.id)).toBeUndefined();
});

test('a chat that nobody watches is held until its last snapshot is taken', async ({ world }) => {
  const { app } = start(world);
  const chat = app.workspace.create(randomUUID(), world.project);
  expect(await new Reviewer(chat, world).turn('Go', { 'one.txt': '1\n' })).toMatchObject({ files: 1, caveats: [] });
});
