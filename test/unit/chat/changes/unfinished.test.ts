import { onTestFinished, expect } from 'vitest';
import { firstChat } from '#main/desktop/first-chat';
import { Store } from '#main/store/store';
import { WHOLE_CHAT } from '#shared/changes';
import { Reviewer } from '../../../support/chat-changes';
import { readTree } from '../../../support/disk-tree';
import { Headless } from '../../../support/headless';
import { test } from '../../../support/unit';
import type { World } from '../../../support/world';

/** Undoes a turn that changed notes.txt and added new.txt, while git fails at the next `times` writes to the folder. */
async function failUndo(world: World, times: 1 | 2) {
  const take = (name: string) => `rm '${world.home}/${name}' 2>/dev/null`;
  world.program(
    'bin/git',
    `case "$*" in *'cat-file --batch=%(objectsize)') (${take('fail-1')} || ${take('fail-2')}) && exit 1 ;; esac
    exec /usr/bin/git "$@"`,
  );
  const app = new Headless(world);
  const changes = new Reviewer(app.chat, world);
  const { id: setId } = await changes.turn('Go', { 'notes.txt': 'other\n', 'new.txt': 'new\n' });
  const changed = readTree(world.project);
  for (let time = 1; time <= times; time++) world.write(`fail-${time}`, '');
  await expect(changes.undo({ setId })).rejects.toThrow();
  const finish = (choices: [string, 'skip'][] = []) =>
    app.chat.changes.undoer.recover(changes.view.unfinished!.id, 'finish', new Map(choices));
  return { app, changes, setId, changed, finish };
}

test('an undo whose write fails leaves the folder as it was, and can be tried again', async ({ world }) => {
  const { changes, setId, changed } = await failUndo(world, 1);
  expect([readTree(world.project), changes.view.unfinished]).toEqual([changed, null]);
  expect(await changes.undo({ setId })).toEqual({ type: 'done', files: 2 });
});

test('a file that is skipped when an undo is finished does not count as undone', async ({ world }) => {
  const { changes, setId, finish } = await failUndo(world, 2);
  world.write('project/notes.txt', 'mine\n');
  expect(await finish([['notes.txt', 'skip']])).toEqual({ type: 'done', files: 1 });
  expect(await changes.list(setId)).toEqual(['new.txt new +1 −0 undone', 'notes.txt +1 −3']);
  expect(await changes.redo({ setId })).toEqual({ type: 'done', files: 1 });
  expect([world.read('project/notes.txt'), world.read('project/new.txt')]).toEqual(['mine\n', 'new\n']);
});

test('a turn during an unfinished undo is told of it, and is still listed once that is finished', async ({ world }) => {
  const { app, changes, finish } = await failUndo(world, 2);
  await changes.turn('Next', { 'later.txt': 'later\n' });
  expect(world.prompts().at(-1)).toMatch(/cut short.*"new.txt".*"notes.txt".*Next$/s);
  await finish();
  expect(await changes.list(WHOLE_CHAT)).toEqual(['later.txt new +1 −0']);
  await app.ask('Last');
  expect(world.prompts().at(-1)).toMatch(/undid these changes/);
  expect(world.prompts().at(-1)).not.toMatch(/cut short/);
});

test('a launch opens the chat with an unfinished undo, but only in its own profile', async ({ world }) => {
  const { app } = await failUndo(world, 2);
  const store = new Store(app.database.path);
  onTestFinished(() => store.database.close());
  expect(firstChat(store, app.workspace, {}).id).toBe(app.chat.id);
  await app.quit();
  const other = new Headless(world, { profile: 'work' });
  expect(firstChat(store, other.workspace, {}).id).not.toBe(app.chat.id);
});
