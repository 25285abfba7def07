import { diffArrays } from 'diff';
import * as fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { Comparison } from '#renderer/changes/comparison';
import { caveatNote, joinCoverage } from '#renderer/changes/coverage-notes';
import { cursorAt, cursorIndex, linesBetween, rangeOf, step, targetAt } from '#renderer/changes/cursor';
import { factsOf } from '#renderer/changes/file-facts';
import { FileReader } from '#renderer/changes/file-reader';
import { fileRows, type FileShape, unfoldStep } from '#renderer/changes/file-rows';
import { LayoutBuilder } from '#renderer/changes/layout';
import { reviewActionFor } from '#renderer/changes/review-keys';
import type { Row } from '#renderer/changes/rows';
import { resolveScope, scopeChoices, THIS_TURN, uncoveredEdits } from '#renderer/changes/scopes';
import { firstWindow } from '#renderer/output/diff-display';
import { splitLines } from '#renderer/output/diff-lines';
import { type ChangeSet, type Edit, type FileContents, type ListedFile, WHOLE_CHAT } from '#shared/changes';
import type { Turn } from '#shared/transcript/model';

const PLAIN = { mode: 0o100644, size: 10 };

const fileOf = (path: string, more: Partial<ListedFile> = {}): ListedFile => ({
  key: path,
  path,
  before: PLAIN,
  after: PLAIN,
  lines: { added: 1, removed: 1 },
  version: '1',
  undone: [],
  ...more,
});

function compare(before: string, after: string) {
  const edits: Edit[] = [];
  let [oldStart, newStart, isOpen] = [0, 0, false];
  for (const { added, removed, count } of diffArrays(splitLines(before), splitLines(after))) {
    if ((added || removed) && !isOpen) edits.push({ oldStart, oldCount: 0, newStart, newCount: 0 });
    isOpen = added || removed;
    if (isOpen) edits.at(-1)![added ? 'newCount' : 'oldCount'] += count;
    if (!added) oldStart += count;
    if (!removed) newStart += count;
  }
  return new Comparison({ type: 'text', before, after, edits });
}

const shapeOf = (before: string, after: string, more: Partial<FileShape> = {}): FileShape => ({
  file: fileOf('a.txt'),
  reading: { type: 'text', comparison: compare(before, after) },
  isOpen: true,
  isSplit: false,
  unfolded: [],
  comments: [],
  ...more,
});

const numbered = (count: number, ...changed: number[]) =>
  Array.from({ length: count }, (_, n) => `line ${n + 1}${changed.includes(n + 1) ? ' changed' : ''}\n`).join('');

function sketch(row: Row | undefined) {
  if (row?.type === 'line') return `${row.before ?? ''}:${row.after ?? ''}`;
  if (row?.type !== 'fold') return row?.type;
  return `[${row.hidden ? `${row.hidden.from}-${row.hidden.to}` : ''}${row.hunk ? ` @${row.hunk.edits.join()}` : ''}]`;
}

const body = (shape: FileShape) => fileRows(shape).slice(1, -1).map(sketch).join(' ');

describe('the rows of a file', () => {
  test('unchanged lines are folded, and edits whose surroundings touch make one hunk', () => {
    expect(body(shapeOf(numbered(40), numbered(40, 2, 9, 30)))).toBe(
      '[ @0,1] 1:1 2: :2 3:3 4:4 5:5 6:6 7:7 8:8 9: :9 10:10 11:11 12:12 ' +
        '[13-26 @2] 27:27 28:28 29:29 30: :30 31:31 32:32 33:33 [34-40]',
    );
  });

  test('side by side, a line faces the one that replaces it', () => {
    expect(body(shapeOf('a\nb\nz\n', 'a\nB\nC\nz\n', { isSplit: true }))).toBe('[ @0] 1:1 2:2 :3 3:4');
  });

  test('a comment in a folded stretch is drawn with its lines, on either side', () => {
    const comment = { path: 'a.txt', from: 10, to: 11 };
    const comments = [
      { ...comment, id: 'old', side: 'before' },
      { ...comment, id: 'lost', side: 'after', from: 98, to: 99 },
    ] as const;
    expect(body(shapeOf(numbered(20), `new\n${numbered(20)}`, { comments: [...comments] }))).toBe(
      '[ @0] :1 1:2 2:3 3:4 [5-10] 10:11 11:12 comment [13-21] comment',
    );
  });

  test('a long fold opens in steps from the ends that meet lines, and a short one at once', () => {
    expect(unfoldStep({ from: 5, to: 50 }, 300)).toEqual([{ from: 5, to: 50 }]);
    expect(unfoldStep({ from: 1, to: 200 }, 300)).toEqual([{ from: 181, to: 200 }]);
    expect(unfoldStep({ from: 101, to: 300 }, 300)).toEqual([{ from: 101, to: 120 }]);
    expect(unfoldStep({ from: 101, to: 200 }, 300)).toHaveLength(2);
  });

  test('whatever is unfolded, each line is drawn or folded once, in order, and keys are distinct', async () => {
    const text = fc.array(fc.constantFrom('a\n', 'a\n', 'a\n', 'a\n', 'b\n', 'a\r\n', 'c'), {
      maxLength: 60,
      size: 'max',
    });
    const range = fc.tuple(fc.nat(50), fc.nat(8)).map(([from, more]) => ({ from: from + 1, to: from + 1 + more }));
    await fc.assert(
      fc.property(text, text, fc.array(range), fc.boolean(), (one, other, unfolded, isSplit) => {
        const [before, after] = [one.join(''), other.join('')];
        const rows = fileRows(shapeOf(before, after, { unfolded, isSplit }));
        const rebuilt = (side: 'before' | 'after') =>
          rows.flatMap((row) => {
            if (row.type === 'fold' && row.hidden)
              return row.comparison.lines.after.slice(row.hidden.from - 1, row.hidden.to);
            return row.type === 'line' && row[side] !== null ? [row.comparison.lines[side][row[side] - 1]] : [];
          });
        expect([rebuilt('before').join(''), rebuilt('after').join('')]).toEqual([before, after]);
        expect(new Set(rows.map(({ key }) => key)).size).toBe(rows.length);
      }),
    );
  });
});

describe('what is marked', () => {
  test('the changed words of a line, also deep in a huge edit', () => {
    const [before, after] = [numbered(5000), numbered(5000).replaceAll('line', 'row')];
    const edits = [{ oldStart: 0, oldCount: 5000, newStart: 0, newCount: 5000 }];
    const comparison = new Comparison({ type: 'text', before, after, edits });
    expect([comparison.words(0, 'before', 4000), comparison.words(0, 'after', 4000)]).toEqual([[[0, 4]], [[0, 3]]]);
  });

  test('the place where a very long line differs, which is then the part that is drawn', () => {
    const around = 'x '.repeat(50_000);
    const changed = compare(`${around}old${around}`, `${around}newer${around}`).words(0, 'after', 1)!;
    expect(changed).toEqual([[100_000, 100_005]]);
    expect(firstWindow(200_005, changed)).toEqual([99_800, 101_800]);
  });

  test('line ends, only where they are of two kinds', () => {
    expect(compare('a\r\n', 'a\n').hasMixedEndings).toBe(true);
    expect(compare('a\r\n', 'b\r\n').hasMixedEndings).toBe(false);
  });

  const link = { mode: 0o120777, size: 3 };
  test.each<[Partial<ListedFile>, string]>([
    [{}, ''],
    [{ before: null, after: { mode: 0o100755, size: 4 } }, 'new, executable'],
    [{ before: null, after: { ...PLAIN, size: 0 } }, 'new, empty'],
    [{ after: null }, 'deleted'],
    [{ renamedFrom: { key: 'b', path: 'b' }, after: { ...PLAIN, mode: 0o100755 } }, 'renamed from b, mode 644 → 755'],
    [{ before: null, after: link }, 'new, link'],
    [{ after: link }, 'file → link'],
    [{ lines: null, after: { ...PLAIN, size: 2048 } }, '10 bytes → 2 KB'],
    [
      { lines: null, before: { ...PLAIN, size: 20_480 }, after: { ...PLAIN, size: 20_481 } },
      '20,480 bytes → 20,481 bytes',
    ],
  ])('a header’s facts: %j', (more, facts) => expect(factsOf(fileOf('a', more)).join(', ')).toBe(facts));
});

describe('the cursor', () => {
  const first = shapeOf(numbered(40), numbered(40, 10, 30));
  const second = shapeOf(numbered(40), numbered(40, 5, 25), { file: fileOf('b.txt') });
  const unread = { ...second, reading: undefined };
  const builder = new LayoutBuilder();
  const layout = builder.build([first, second], []);
  const at = (sketched: string) => layout.rows.findIndex((row) => sketch(row) === sketched);

  test('goes from hunk to hunk across files, and stays at the last', () => {
    const stops = [0];
    for (let count = 0; count < 5; count++) stops.push(step(layout, stops.at(-1)!, 'hunk', 1));
    expect(stops.slice(1).map((index) => sketch(layout.rows[index]))).toEqual(['10:', '30:', '5:', '25:', '25:']);
  });

  test('waits in a file that is not read, and then takes its first or last hunk', () => {
    const waiting = new LayoutBuilder().build([first, unread], []);
    const pending = step(waiting, at('30:'), 'hunk', 1);
    expect(sketch(layout.rows[cursorIndex(layout, cursorAt(waiting, pending, 1))])).toBe('5:');
    expect(sketch(layout.rows[cursorIndex(layout, cursorAt(waiting, pending, -1))])).toBe('25:');
  });

  test('goes to the header of a file that is folded under it', () => {
    const folded = new LayoutBuilder().build([first, { ...second, isOpen: false }], []);
    expect(folded.rows[cursorIndex(folded, cursorAt(layout, at('25:')))]).toMatchObject({
      file: second.file,
      type: 'header',
    });
  });

  test('a comment is on the newer text, unless only removed lines or the older side are picked', () => {
    const range = (from: string, to: string, side: 'before' | null = null) =>
      rangeOf(linesBetween(layout, at(from), at(to)), side);
    expect(range('11:11', '9:9')).toEqual({ side: 'after', from: 9, to: 11 });
    expect(range('9:9', '10:')).toEqual({ side: 'before', from: 9, to: 10 });
    expect(range('8:8', '9:9', 'before')).toEqual({ side: 'before', from: 8, to: 9 });
    expect(range('32:32', '25:')).toEqual({ side: 'after', from: 32, to: 33 });
  });

  test('undo takes the hunk of a line, the file at its header, and nothing at an unfolded line', () => {
    const file = fileOf('a.txt', { undone: [1] });
    const rows = fileRows({ ...first, file, unfolded: [{ from: 20, to: 20 }] });
    const both = (sketched: string) =>
      (['undo', 'redo'] as const).map((action) =>
        targetAt(
          rows.find((row) => sketch(row) === sketched)!,
          action,
        ),
      );
    expect(both('9:9')).toEqual([{ file: 'a.txt', edits: [0], version: '1' }, null]);
    expect(both(':30')).toEqual([null, { file: 'a.txt', edits: [1], version: '1' }]);
    expect(both('20:20')).toEqual([null, null]);
    expect(both('header')).toEqual([{ file: 'a.txt' }, { file: 'a.txt' }]);
  });

  test('the rows of a file that has not changed are not built again', () => {
    const again = builder.build([{ ...first }, { ...second, isSplit: true }], []);
    expect(again.rows[3]).toBe(layout.rows[3]);
    expect(again.rows.length).toBe(layout.rows.length - 2);
  });

  test('each row is found by its key, and has an id of its own that outlasts the files above it', () => {
    const indexes = [...layout.rows.keys()];
    expect(layout.rows.map(({ key }) => layout.indexOf(key))).toEqual(indexes);
    const ids = indexes.map(layout.idOf);
    expect(new Set(ids).size).toBe(ids.length);
    const alone = builder.build([second], []);
    expect([...alone.rows.keys()].map(alone.idOf)).toEqual(ids.slice(-alone.rows.length));
  });

  test('Shift gives a key another meaning', () => {
    expect([reviewActionFor('N'), reviewActionFor('Shift+N'), reviewActionFor('Shift+C')]).toEqual([
      'next-hunk',
      'next-file',
      undefined,
    ]);
  });
});

describe('reading files', () => {
  function reader() {
    const asked: { key: string; answer: PromiseWithResolvers<FileContents> }[] = [];
    const files = new FileReader((key) => {
      asked.push({ key, answer: Promise.withResolvers() });
      return asked.at(-1)!.answer.promise;
    });
    const until = (keys: string) => vi.waitFor(() => expect(asked.map(({ key }) => key).join('')).toBe(keys));
    return { files, asked, until, known: (key: string) => files.readings.getState().get(key) };
  }

  test('a few are read at a time, and one that was scrolled past never', async () => {
    const { files, asked, until } = reader();
    files.want('abcdefg'.split('').map((name) => fileOf(name)));
    await until('abcd');
    files.want([fileOf('a'), fileOf('z')]);
    for (const { answer } of asked) answer.resolve({ type: 'binary' });
    await until('abcdz');
  });

  test('a file is read again only for a new version or after a failure, and its last reading stays meanwhile', async () => {
    const { files, asked, until, known } = reader();
    files.want([fileOf('a')]);
    await until('a');
    asked[0]!.answer.resolve({ type: 'binary' });
    await vi.waitFor(() => expect(known('a')).toBeDefined());
    files.want([fileOf('a'), fileOf('b')]);
    await until('ab');
    files.want([fileOf('a', { version: '2' })]);
    await until('aba');
    expect(known('a')?.version).toBe('1');
    asked[2]!.answer.reject(new Error('The link broke.'));
    await vi.waitFor(() => expect(known('a')?.reading).toMatchObject({ failure: { cause: 'The link broke.' } }));
    files.retry('a');
    await until('abaa');
  });
});

describe('scopes', () => {
  const diff = (path: string) => ({ path, oldText: 'a', newText: 'b' });
  const turnOf = (id: string, startedAt: number, ...paths: string[]): Turn => ({
    id,
    startedAt,
    prompt: { text: `Prompt ${id}` },
    outcome: { type: 'done' },
    parts: [{ type: 'tool', id, kind: 'edit', title: '', status: 'done', diffs: paths.map(diff) }],
  });
  const setOf = (turnId: string, startedAt: number, more: Partial<ChangeSet> = {}): ChangeSet => ({
    id: `set ${turnId}`,
    kind: 'turn',
    turnId,
    title: `Prompt ${turnId}`,
    folder: '/p',
    startedAt,
    isOpen: false,
    isRewound: false,
    undone: 'none',
    failure: null,
    caveats: [],
    omitted: [],
    files: 1,
    added: 1,
    removed: 0,
    ...more,
  });
  const failure = { kind: 'limit', cause: 'Too many files.', remedy: 'Ignore some.' } as const;
  const turns = [turnOf('a', 1, 'x'), turnOf('b', 2), turnOf('c', 3), turnOf('d', 5)];
  const sets = [setOf('c', 3), setOf('c', 4, { id: 'later', kind: 'background' }), setOf('d', 5)];

  test('the menu has earlier sets, and turns that only their edit tools tell of', () => {
    expect(scopeChoices(sets, turns, 'd').map(({ title }) => title)).toEqual([
      'Background work after “Prompt c”',
      'Prompt c',
      'Prompt a',
    ]);
  });

  test('This turn follows the newest turn, as does a scope that is gone', () => {
    const listed = (id: string, newest: string) => resolveScope(id, sets, turns, newest).listId;
    expect([listed(THIS_TURN, 'c'), listed(THIS_TURN, 'e'), listed('gone', 'd'), listed('a', 'd')]).toEqual([
      'set c',
      null,
      'set d',
      null,
    ]);
    expect(resolveScope(WHOLE_CHAT, [setOf('a', 1, { failure })], turns, 'a').listId).toBeNull();
  });

  test('an edit is listed from its call where its path was left out, or its turn has no snapshots', () => {
    const diffs = [diff('.env'), diff('a.js'), diff('b.js, .env')];
    const reasons = (...all: ChangeSet[]) => uncoveredEdits(all, 'a', diffs).map(({ why }) => why);
    expect(reasons(setOf('a', 1, { omitted: [{ path: '.env', why: 'secret' }] }))).toEqual(['secret', 'secret']);
    expect(reasons(setOf('a', 1, { failure }))).toEqual([null, null, null]);
    expect(reasons()).toEqual([null, null, null]);
  });

  test('the whole chat says each caveat once', () => {
    const beside = (title: string) =>
      setOf('a', 1, { caveats: [{ type: 'other-chats', titles: [title] }, { type: 'late' }] });
    const notes = joinCoverage([beside('One'), beside('Two')]).caveats.map(caveatNote);
    expect(notes).toEqual([expect.stringContaining('“One” and “Two”'), expect.stringContaining('edits of your own')]);
  });
});
