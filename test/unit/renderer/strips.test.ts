import { expect, test } from 'vitest';
import { changedFiles } from '#renderer/inspector/changed-files';
import { RowBuilder } from '#renderer/transcript/rows';
import { mayPutBack, setsSince } from '#renderer/undo/sets-since';
import { stripsOf } from '#renderer/undo/strips';
import { type ChangeSet, type ListedFile, NO_CHANGES, WHOLE_CHAT } from '#shared/changes';
import type { Failure } from '#shared/failure';
import type { Turn } from '#shared/transcript/model';

const FAILURE: Failure = { kind: 'refused', cause: 'No git.', remedy: 'Install it.' };

const WORDLESS: Turn = { id: 't', prompt: { text: 'Go' }, parts: [], outcome: { type: 'done' }, startedAt: 0 };

const diffOf = (path: string) => ({ path, oldText: 'a\n', newText: 'b\nc\n' });

const EDITED: Turn = {
  ...WORDLESS,
  parts: [{ type: 'tool', id: 'c', kind: 'edit', title: 'a.txt', status: 'done', diffs: [diffOf('a.txt')] }],
};

const setOf = (change: Partial<ChangeSet>): ChangeSet => ({
  id: 's',
  kind: 'turn',
  turnId: 't',
  title: 'Go',
  folder: '/p',
  startedAt: 0,
  files: 0,
  added: 0,
  removed: 0,
  isOpen: false,
  isRewound: false,
  undone: 'none',
  failure: null,
  caveats: [],
  omitted: [],
  ...change,
});

test('the edit tools stand in only where no snapshots are to come', () => {
  const fallback = { label: '1 file changed', lines: { added: 2, removed: 1 }, undone: null };
  expect(stripsOf(EDITED, [setOf({ turnId: 'other', files: 9 })])).toMatchObject([{ id: 't', ...fallback }]);
  expect(stripsOf(EDITED, [setOf({ failure: FAILURE })])).toMatchObject([{ id: 's', ...fallback }]);
  expect(stripsOf(EDITED, [setOf({ isOpen: true, files: 1 })])).toEqual([]);
  expect(stripsOf(EDITED, [setOf({ caveats: [{ type: 'late' }] })])).toEqual([]);
  expect(stripsOf(WORDLESS, [setOf({ failure: FAILURE })])).toEqual([]);
});

test('background work follows its turn, and is shown while it goes on', () => {
  const sets = [setOf({ files: 1200 }), setOf({ id: 'b', kind: 'background', isOpen: true, files: 1 })];
  expect(stripsOf(WORDLESS, sets).map(({ label }) => label)).toEqual([
    '1,200 files changed',
    '1 file changed by background work',
  ]);
});

test('a turn with no words gets a reply once it has a strip, and keeps that row from then on', () => {
  const builder = new RowBuilder(true);
  expect(builder.rowsOf(WORDLESS).map(({ type }) => type)).toEqual(['prompt']);
  const rows = builder.rowsOf(WORDLESS, undefined, true);
  expect(rows).toMatchObject([{ type: 'prompt' }, { ending: WORDLESS }]);
  expect(builder.rowsOf(WORDLESS, undefined, true)).toBe(rows);
  expect(builder.unfolded(WORDLESS)).toHaveLength(2);
});

test('files are offered back from a turn on, and not where all is undone or nothing was recorded', () => {
  const turns = ['a', 'b', 'c'].map((id) => ({ ...WORDLESS, id }));
  const offers = (turnId: string, ...sets: ChangeSet[]) =>
    mayPutBack(setsSince({ turns, changes: { ...NO_CHANGES, sets } }, turnId));
  const changed = setOf({ turnId: 'b', files: 2 });
  expect(['a', 'b', 'c', 'gone'].map((turnId) => offers(turnId, changed))).toEqual([true, true, false, false]);
  expect(offers('a', { ...changed, undone: 'some' })).toBe(true);
  expect(offers('a', { ...changed, undone: 'all' })).toBe(false);
  expect(offers('a', setOf({ turnId: 'b', isOpen: true }))).toBe(true);
  expect(offers('a', setOf({ turnId: 'b', isOpen: true, failure: FAILURE }))).toBe(false);
});

test('the Inspector has each file once, and takes from the edit tools only what the snapshots lack', () => {
  const file = { key: 'a.txt', path: 'a.txt', before: null, after: null, version: '' };
  const listed: ListedFile[] = [{ ...file, lines: { added: 7, removed: 0 }, undone: [] }];
  const omitted = ['/p/.env', 'big.bin'].map((path) => ({ path, why: 'secret' as const }));
  const edits = [
    { turnId: 't', diffs: ['/p/a.txt', '/p/.env', 'changed-back.txt'].map(diffOf) },
    { turnId: 'unwatched', diffs: ['/p/a.txt', '/p/b.txt', 'b.txt'].map(diffOf) },
  ];
  const files = changedFiles({ listed, sets: [setOf({ files: 1, omitted })], edits, folder: '/p' });
  expect(files.map(({ name, scope, lines }) => [name, scope, lines?.added])).toEqual([
    ['a.txt', WHOLE_CHAT, 7],
    ['.env', 's', 2],
    ['b.txt', 'unwatched', 4],
    ['big.bin', 's', undefined],
  ]);
});
