import { randomUUID } from 'node:crypto';
import { chmodSync, existsSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { BusyFolders } from '#main/chat/changes/busy-folders';
import { deleteChat } from '#main/chat/chat-actions';
import { Reviewer } from '../../../support/chat-changes';
import { Headless } from '../../../support/headless';
import { holdUndo, installHoldingGit } from '../../../support/held-undo';
import { test as base } from '../../../support/unit';

const WAIT = { timeout: 30_000 };

const test = base.extend<{ app: Headless; changes: Reviewer; notes: () => string }>({
  app: async ({ world }, use) => use(new Headless(world)),
  changes: async ({ app, world }, use) => use(new Reviewer(app.chat, world)),
  notes: async ({ world }, use) => use(() => world.read('project/notes.txt').replaceAll('\n', ' ').trim()),
});

const lines = (words: string) => `${words.replaceAll(' ', '\n')}\n`;

test('edits, a file and the turn are undone and redone in any order', async ({ world, changes, notes }) => {
  const { id: setId } = await changes.turn('Go', { 'notes.txt': lines('A beta C'), 'new.txt': 'new\n' });
  const state = async () => [notes(), ...(await changes.list(setId)), changes.view.sets[0]!.undone];

  await changes.undo({ setId, file: 'notes.txt', edits: [1] });
  expect(await state()).toEqual(['A beta gamma', 'new.txt new +1 −0', 'notes.txt +2 −2 undone 1', 'some']);
  await changes.undo({ setId, file: 'notes.txt', edits: [0] });
  await changes.redo({ setId, file: 'notes.txt', edits: [1] });
  expect(await state()).toEqual(['alpha beta C', 'new.txt new +1 −0', 'notes.txt +2 −2 undone 0', 'some']);
  expect(await changes.undo({ setId })).toEqual({ type: 'done', files: 2 });
  expect(await state()).toEqual(['alpha beta gamma', 'new.txt new +1 −0 undone', 'notes.txt +2 −2 undone', 'all']);
  expect(await changes.undo({ setId })).toEqual({ type: 'done', files: 0 });

  await changes.redo({ setId, file: 'new.txt' });
  expect([notes(), world.read('project/new.txt')]).toEqual(['alpha beta gamma', 'new\n']);
  await changes.redo({ setId });
  expect(await state()).toEqual(['A beta C', 'new.txt new +1 −0', 'notes.txt +2 −2', 'none']);
});

test('an earlier turn is undone around a later one, and redone after a restart', async ({ app, changes, notes }) => {
  const { id: setId } = await changes.turn('One', { 'notes.txt': lines('A beta gamma') });
  await changes.turn('Two', { 'notes.txt': lines('A beta C') });
  await changes.undo({ setId });
  expect(notes()).toBe('alpha beta C');
  await new Reviewer((await app.relaunch()).chat, app.world).redo({ setId });
  expect(notes()).toBe('A beta C');
});

test('an overlap writes nothing until the user chooses', async ({ world, changes, notes }) => {
  const { id: setId } = await changes.turn('Go', { 'notes.txt': lines('A beta gamma'), 'new.txt': '' });
  world.write('project/notes.txt', lines('mine beta gamma'));
  const hasNew = () => existsSync(join(world.project, 'new.txt'));
  expect(await changes.undo({ setId })).toMatchObject({ type: 'conflicts', conflicts: [{ path: 'notes.txt' }] });
  expect([notes(), hasNew(), changes.view.sets[0]!.undone]).toEqual(['mine beta gamma', true, 'none']);

  await changes.undo({ setId }, { 'notes.txt': 'skip' });
  expect([notes(), hasNew(), changes.view.sets[0]!.undone]).toEqual(['mine beta gamma', false, 'some']);
  await changes.undo({ setId }, { 'notes.txt': 'overwrite' });
  expect(notes()).toBe('alpha beta gamma');
  await changes.redo({ setId });
  expect([notes(), hasNew()]).toEqual(['mine beta gamma', true]);
});

test('the model is told once what was undone, and then what was redone', async ({ app, world, changes }) => {
  const { id: setId } = await changes.turn('Go', { 'notes.txt': 'other\n', 'new.txt': '' });
  await changes.undo({ setId, file: 'new.txt' });
  await changes.redo({ setId });
  await app.ask('Nothing stands undone');
  await changes.undo({ setId, file: 'notes.txt' });
  await app.ask('/version', 'Next', 'Once more');
  await changes.redo({ setId });
  await app.ask('Last');

  expect(world.prompts().slice(1)).toEqual([
    'Nothing stands undone',
    '/version',
    expect.stringMatching(
      /undid these changes of yours:\n- "notes.txt": the whole change, from your work on "Go"\nRead.*\n\nNext$/s,
    ),
    'Once more',
    expect.stringMatching(/restored these changes.*\n- "notes.txt".*\n\nLast$/s),
  ]);
  const prompts = ['Go', 'Nothing stands undone', '/version', 'Next', 'Once more', 'Last'];
  expect((await app.relaunch()).view.turns.map(({ prompt }) => prompt?.text)).toEqual(prompts);
});

test('an undo waits for a chat in another window, or is cancelled', async ({ world, notes }) => {
  const folders = new BusyFolders();
  const changes = new Reviewer(new Headless(world, { folders }).chat, world);
  const { id: setId } = await changes.turn('Go', { 'notes.txt': 'other\n', 'inner/file.txt': '' });
  const other = new Headless(world, { folders });
  other.chat.setFolder(join(world.project, 'inner'));
  const end = await new Reviewer(other.chat, world).hold('Busy inside');

  const cancelled = changes.undo({ setId });
  await expect.poll(() => changes.view.undoing?.waitsFor, WAIT).toEqual(['Busy inside']);
  changes.chat.changes.undoer.cancel();
  expect([await cancelled, changes.view.undoing]).toEqual([{ type: 'cancelled' }, null]);

  const waiting = changes.undo({ setId, file: 'notes.txt' });
  await expect.poll(() => changes.view.undoing?.waitsFor, WAIT).toEqual(['Busy inside']);
  expect(notes()).toBe('other');
  end();
  expect([await waiting, notes()]).toEqual([{ type: 'done', files: 1 }, 'alpha beta gamma']);
});

test("an undo that waited for the chat's own turn is no change of that turn", async ({ world, changes, notes }) => {
  const { id: setId } = await changes.turn('One', { 'notes.txt': 'other\n' });
  const end = await changes.hold('Two');
  const waiting = changes.undo({ setId });
  world.write('project/two.txt', '2\n');
  await expect.poll(() => changes.view.undoing?.waitsFor, WAIT).toEqual(['One']);
  end();
  await waiting;
  expect([notes(), await changes.list((await changes.last()).id)]).toEqual(['alpha beta gamma', ['two.txt new +1 −0']]);
});

test('turns that overlap in one folder each name the other chat', async ({ app, world, changes }) => {
  const other = new Reviewer(app.workspace.create(randomUUID(), world.project), world);
  const end = await changes.hold('Long');
  expect((await other.turn('Short', { 'short.txt': '' })).caveats).toEqual([{ type: 'other-chats', titles: ['Long'] }]);
  end();
  expect((await changes.last()).caveats).toEqual([{ type: 'other-chats', titles: ['Short'] }]);
  expect((await changes.turn('Alone', { 'alone.txt': '' })).caveats).toEqual([]);
});

test.for([
  ['is undone', 0o644, 'all', 0],
  ['still has its new mode to undo', 0o755, 'some', 1],
] as const)('a file whose edits were undone one by one %s', async ([, mode, undone, files], { world, changes }) => {
  const path = join(world.project, 'notes.txt');
  chmodSync(path, 0o644);
  const end = await changes.hold('Go');
  world.write('project/notes.txt', lines('A beta C'));
  chmodSync(path, mode);
  end();
  const { id: setId } = await changes.last();
  for (const index of [0, 1]) await changes.undo({ setId, file: 'notes.txt', edits: [index] });

  const [file] = (await changes.chat.changes.lists.list(setId)).files;
  expect(file).toMatchObject({ undone: [0, 1], hasNothingLeft: undone === 'all' });
  expect(changes.view.sets[0]!.undone).toBe(undone);
  expect(await changes.undo({ setId })).toEqual({ type: 'done', files });
});

test('edits that were picked in an older version of a file are refused', async ({ changes, notes }) => {
  const { id: setId } = await changes.turn('Go', { 'notes.txt': lines('A beta C') });
  const target = { setId, file: 'notes.txt', edits: [1] };
  await expect(changes.undo({ ...target, version: 'older' })).rejects.toThrow('changed again');
  expect(notes()).toBe('A beta C');
  const [file] = (await changes.chat.changes.lists.list(setId)).files;
  await changes.undo({ ...target, version: file!.version });
  expect(notes()).toBe('A beta gamma');
});

test('the redo of one file brings back what its undo pushed out', async ({ world, changes }) => {
  const end = await changes.hold('Go');
  rmSync(join(world.project, 'notes.txt'));
  world.write('project/new.txt', '');
  end();
  const { id: setId } = await changes.last();
  world.write('project/notes.txt/mine.txt', 'mine\n');
  await changes.undo({ setId }, { 'notes.txt': 'overwrite' });
  expect(world.read('project/notes.txt')).toBe(lines('alpha beta gamma'));
  await changes.redo({ setId, file: 'notes.txt' });
  expect(world.read('project/notes.txt/mine.txt')).toBe('mine\n');
});

test('a file that several turns renamed is not lost by the redo of the first', async ({ app, world, changes }) => {
  for (const [from, to] of [
    ['notes', 'b'],
    ['b', 'c'],
    ['c', 'd'],
  ]) {
    const end = await changes.hold('Go');
    renameSync(join(world.project, `${from}.txt`), join(world.project, `${to}.txt`));
    end();
    await changes.sets();
  }
  const [first] = changes.view.sets;
  await app.chat.changes.undoSince(first!.turnId, new Map());
  expect(readdirSync(world.project)).toEqual(['notes.txt']);
  await changes.redo({ setId: first!.id });
  expect(readdirSync(world.project)).toEqual(['d.txt']);
  expect(changes.view.sets.map(({ undone }) => undone)).toEqual(['none', 'none', 'none']);
});

test('a chat is deleted only once its undo has been written', async ({ world, notes }) => {
  installHoldingGit(world.bin);
  const app = new Headless(world);
  const changes = new Reviewer(app.chat, world);
  const { id: setId } = await changes.turn('Go', { 'notes.txt': 'other\n' });
  const held = holdUndo(world.bin, 0);
  const undone = changes.undo({ setId });
  await held.reached();
  const agents: string[] = [];
  app.chat.changes.settled.add(() => agents.push(app.view.agent.type));
  const deleted = deleteChat(app.workspace, app.chat, new AbortController().signal);
  held.release();
  expect([await undone, await deleted]).toEqual([{ type: 'done', files: 1 }, null]);
  expect([notes(), agents[0]]).toEqual(['alpha beta gamma', 'ready']);
});
