import { expect } from 'vitest';
import { signal } from '../../support/unit';
import { found, lines, listed, reply, test, turnsOf } from './later-db';

test("a gateway's chat goes on under its id after each reset", async ({ db, history }) => {
  db.chat('local-1', ['Hi', 'Hello'], { chat_id: 'local-1', session_key: 'route' });
  db.reset('local-1', 'second', ['Hi', 'Hello', 'needle', 'Yes']);
  db.reset('second', 'third', ['Last', 'Bye']);
  expect(await listed(history)).toEqual(['local-1']);
  expect(lines(await turnsOf(history, 'local-1'))).toEqual(['Hi → Hello', 'Hi → Hello', 'needle → Yes', 'Last → Bye']);
  expect(await found(history, 'needle')).toEqual(['local-1']);
  expect(await history.activeSession('local-1', signal)).toBe('local-1');
});

test('what is said again after a reset is not taken for a copy, in a chat that was compacted', async ({
  db,
  history,
}) => {
  db.chat('old', ['One', 'Uno'], { end_reason: 'compression', ended_at: 1 });
  db.chat('adopted', [], { parent_session_id: 'old', chat_id: 'adopted' });
  db.add('adopted', reply('[CONTEXT SUMMARY]: Earlier.'));
  db.add('adopted', 'Hi', 'Hello');
  db.reset('adopted', 'child', ['Hi', 'Hello']);
  expect(lines(await turnsOf(history, 'old'))).toEqual(['One → Uno (summary: Earlier.)', 'Hi → Hello', 'Hi → Hello']);
  expect(await history.activeSession('old', signal)).toBe('adopted');
});

test('a reset of a messaging chat begins another, marked or not, and a subagent does not', async ({ db, history }) => {
  db.chat('first', ['One', 'Uno'], { source: 'telegram', chat_id: '4711', session_key: 'route' });
  db.reset('first', 'marked', ['needle', 'Dos'], { session_key: null });
  db.reset('first', 'unmarked', ['needle', 'Tres'], { model_config: null });
  db.chat('subagent', ['needle', 'Done'], { source: 'telegram', parent_session_id: 'first' });
  expect(await listed(history)).toEqual(['unmarked', 'marked', 'first']);
  expect(await found(history, 'needle')).toEqual(['unmarked', 'marked']);
  expect(lines(await turnsOf(history, 'marked'))).toEqual(['needle → Dos']);
});

test('once there is a ledger, the chats that a gateway adopts can be continued', async ({ db, history, workspace }) => {
  for (const source of ['acp', 'cli', 'codex-cli', 'telegram']) db.chat(source, ['Hi', 'Ho'], { source });
  db.chat('own', ['Hi', 'Ho'], { source: 'local', created_source: 'tui' });
  const continuable = async () =>
    (await history.list({ limit: 50, automated: false }, signal)).chats.flatMap(({ canContinue, source }) =>
      canContinue ? source : [],
    );
  const { details } = workspace.open('cli');
  await details.lookUp(signal);
  expect([await continuable(), details.canContinue]).toEqual([['acp'], false]);
  db.addLedger();
  await details.lookUp(signal);
  expect([await continuable(), details.canContinue]).toEqual([['tui', 'codex-cli', 'cli', 'acp'], true]);
});

test("a script's runs are listed only with the automated ones, and a tool's never", async ({ db, history }) => {
  for (const source of ['cli', 'oneshot', 'kanban', 'tool']) db.chat(source, ['Hi', 'Ho'], { source });
  db.chat('through-gateway', ['Hi', 'Ho'], { source: 'local', created_source: 'oneshot' });
  expect(await listed(history)).toEqual(['cli']);
  expect(await listed(history, true)).toEqual(['through-gateway', 'kanban', 'oneshot', 'cli']);
});

test('an archived chat is only found by search, a hidden one not at all, and neither counts as deleted', async ({
  db,
  history,
  workspace,
}) => {
  for (const id of ['plain', 'archived', 'hidden']) db.chat(id, ['needle', 'Yes']);
  const open = ['archived', 'hidden'].map((id) => workspace.open(id).details);
  await Promise.all(open.map((details) => details.lookUp(signal)));
  db.sqlite.exec("UPDATE sessions SET archived = id = 'archived', hidden = id = 'hidden'");
  await Promise.all(open.map((details) => details.lookUp(signal)));
  expect(await listed(history)).toEqual(['plain']);
  expect(await found(history, 'needle')).toEqual(['archived', 'plain']);
  expect(open.map(({ isDeleted }) => isDeleted)).toEqual([false, false]);
});
