import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { matchesIn } from '#renderer/transcript/matches';
import { type Row, RowBuilder } from '#renderer/transcript/rows';
import { summarizeCalls } from '#renderer/transcript/tool-summary';
import { FOLDED, summarizeWork } from '#renderer/transcript/turn-work';
import type { Part, ToolCall, Turn } from '#shared/transcript/model';

const step = (title: string, more: Partial<ToolCall> = {}): ToolCall => ({
  type: 'tool',
  id: title,
  kind: 'execute',
  title,
  status: 'done',
  ...more,
});
const steps = (count: number) => Array.from({ length: count }, (_, index) => step(`c${index + 1}`));
const text = (words: string): Part => ({ type: 'text', text: words });
const ended = (...parts: Part[]): Turn => ({ id: 't', prompt: null, parts, outcome: { type: 'done' }, startedAt: 0 });
const running = (...parts: Part[]): Turn => ({ ...ended(...parts), outcome: { type: 'running' } });

function linesOf(rows: Row[]) {
  return rows
    .flatMap((row) => (row.type === 'reply' ? row.items : []))
    .map((item) => {
      if ('calls' in item) return item.calls.map(({ title }) => title).join(', ');
      return item.type === 'block' ? item.block.source : item.part.type === 'tool' ? 'card' : item.part.text;
    });
}

const shown = (turn: Turn, from?: number) => linesOf(new RowBuilder(true).rowsOf(turn, from));

test('an ended turn shows its answer and what the user said, and no steps, remarks or reasoning', () => {
  const turn = ended(
    text('Looking.'),
    ...steps(3),
    { type: 'guidance', text: 'Be quick' },
    { type: 'reasoning', text: 'Hm' },
    text('Found it.'),
  );
  expect(shown(turn)).toEqual(['Be quick', 'Found it.']);
  expect(shown(turn, 0)).toEqual(['Looking.', 'c1', 'c2', 'c3', 'Be quick', 'Hm', 'Found it.']);
});

test('two steps do not fold', () => {
  expect(shown(ended(text('Looking.'), ...steps(2), text('Done.')))).toEqual(['Looking.', 'c1', 'c2', 'Done.']);
});

test('an answer that steps follow is not folded away', () => {
  const essay = 'word '.repeat(120);
  expect(shown(ended(...steps(3), text('It is 42.'), step('m', { name: 'memory' }), text('Saved.')))).toEqual([
    'It is 42.',
    'Saved.',
  ]);
  expect(shown(ended(text('First.'), ...steps(3), text('It is 42.'), step('last')))).toEqual(['It is 42.']);
  expect(shown(ended(text(essay), ...steps(3), text('Checked.')))).toEqual([essay, 'Checked.']);
});

test('a turn that was stopped shows no remark as its answer, and keeps the words that it was writing', () => {
  const stopped = (...parts: Part[]): Turn => ({ ...ended(...parts), outcome: { type: 'stopped' } });
  expect(shown(stopped(text('Looking.'), ...steps(3)))).toEqual([]);
  expect(shown(stopped(text('Looking.'), ...steps(3), text('It is')))).toEqual(['It is']);
});

test('a running turn shows its last lines, and counts the failures and denials above them', () => {
  const turn = running(step('bad', { status: 'failed' }), step('no', { status: 'denied' }), ...steps(7));
  const rows = new RowBuilder(true).rowsOf(turn);
  expect(linesOf(rows)).toEqual(['c2', 'c3', 'c4', 'c5', 'c6', 'c7']);
  expect(rows[0]).toMatchObject({
    summary: { steps: 9, earlier: { steps: 3, troubles: [{ label: '1 failed' }, { label: '1 denied' }] } },
  });
});

test('a step that waits for the user shows in a folded turn', () => {
  expect(shown(running(...steps(3), step('rm', { status: 'waiting' })), FOLDED)).toEqual(['rm']);
});

test('neighbouring reads and searches share a line, and one that failed has its own', () => {
  const read = (path: string, more = {}) => step(path, { kind: 'read', ...more });
  const turn = ended(read('a'), step('b', { kind: 'search' }), read('c', { status: 'failed' }), read('d'), read('e'));
  expect(shown(turn, 0)).toEqual(['a, b', 'c', 'd, e']);
});

test('of a long run of reads, too, only the last lines show', () => {
  const lines = shown(running(...steps(92).map((call) => ({ ...call, kind: 'read' as const }))));
  expect([lines.length, ...lines.slice(-2)]).toEqual([6, 'c86, c87, c88, c89, c90', 'c91, c92']);
});

test('laying out a job of only reads looks at each no more often in a longer job', () => {
  const looksForEach = (count: number) => {
    let looks = 0;
    const reads = steps(count).map(
      (call) =>
        new Proxy({ ...call, kind: 'read' as const }, { get: (read, name) => (looks++, Reflect.get(read, name)) }),
    );
    new RowBuilder(true).rowsOf(running(...reads), 0);
    return looks / count;
  };
  expect(looksForEach(1000)).toBeLessThan(looksForEach(10) * 1.2);
});

test('the answer is in the same row while the turn runs, once it has folded, and when it is opened', () => {
  const parts = [...steps(20), text('The answer')];
  const builder = new RowBuilder(true);
  const layouts = [
    builder.rowsOf(running(...parts)),
    builder.rowsOf(ended(...parts)),
    builder.rowsOf(ended(...parts), 0),
  ];
  const places = layouts.map((rows) => rows.flatMap((row) => matchesIn(row, 'answer')));
  expect(places[0]).toHaveLength(1);
  expect(places.slice(1)).toEqual([places[0], places[0]]);
});

test('a stored turn has a time only where its steps have one', () => {
  const stored = (more = {}) => ({ ...ended(step('a', more), ...steps(2)), endedAt: 80_000 });
  expect([stored({ durationMs: 5 }), stored()].map((turn) => summarizeWork(turn, FOLDED).durationMs)).toEqual([
    80_000,
    null,
  ]);
});

test('cards do not fold, and their pill counts a failure also where it is the only call', () => {
  expect(linesOf(new RowBuilder(false).rowsOf(ended(...steps(3))))).toEqual(['c1, c2, c3', 'card', 'card', 'card']);
  expect(summarizeCalls([step('a', { status: 'failed' })])).toBe('1 tool call · 1 failed');
});

test.for([undefined, 0])('a step late in a long turn makes no item of an earlier one again: from %s', (from) => {
  let reads = 0;
  const counted = (call: ToolCall) =>
    Object.defineProperty(call, 'id', { get: () => (reads++, call.title), enumerable: true });
  const parts = steps(1000).map(counted);
  const builder = new RowBuilder(true);
  builder.rowsOf(running(...parts), from);
  reads = 0;
  expect(linesOf(builder.rowsOf(running(...parts, step('next')), from)).at(-1)).toBe('next');
  expect(reads).toBe(1);
});

test('Find searches only the rows that a step has changed', () => {
  const parts = steps(100);
  const builder = new RowBuilder(true);
  const search = (turn: Turn) => {
    builder.rowsOf(turn);
    return builder.unfolded(turn).map((row) => matchesIn(row, 'c9'));
  };
  const before = search(running(...parts));
  const after = search(running(...parts, step('c9 again')));
  expect(after.flat()).toHaveLength(12);
  expect(after.flatMap((matches, index) => (matches === before[index] ? [] : index))).toEqual([0, 12]);
});

test('a turn that changes bit by bit has the rows that it would have if it came whole', async () => {
  const part = fc.oneof(
    fc.constantFrom('One.', 'One.\n\nTwo.', 'word '.repeat(120)).map(text),
    fc.constant<Part>({ type: 'reasoning', text: 'Hm' }),
    fc.constant<Part>({ type: 'guidance', text: 'Be quick' }),
    {
      weight: 8,
      arbitrary: fc
        .record({
          kind: fc.constantFrom('read', 'read', 'read', 'execute'),
          status: fc.constantFrom('done', 'done', 'done', 'running', 'failed', 'waiting'),
        })
        .map((more) => step('', more)),
    },
  );
  const change = fc.record({ part, back: fc.constantFrom(0, 0, 0, 0, 1, 2, 7), cuts: fc.nat(9).map((n) => n === 0) });
  const plain = (rows: Row[]) => JSON.parse(JSON.stringify(rows));
  const property = fc.property(
    fc.boolean(),
    fc.constantFrom(undefined, 0),
    fc.array(change, { size: 'medium' }),
    (asLines, from, changes) => {
      const builder = new RowBuilder(asLines);
      let parts: Part[] = [];
      for (const { part, back, cuts } of changes) {
        const at = Math.max(0, parts.length - back);
        parts = parts.toSpliced(at, cuts ? Infinity : 1, part.type === 'tool' ? { ...part, id: `c${at}` } : part);
        const turn = running(...parts);
        expect(plain(builder.rowsOf(turn, from))).toEqual(plain(new RowBuilder(asLines).rowsOf(turn, from)));
      }
    },
  );
  await fc.assert(property, { seed: 3, numRuns: 30 });
});
