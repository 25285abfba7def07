import { describe, expect, test } from 'vitest';
import { completeTurn } from '#main/chat/timeline/complete-turn';
import { merge } from '#main/chat/timeline/merge';
import { keyTurns } from '#main/hermes/history/turns';
import type { TurnRecord } from '#main/store/turn-records';
import { type Part, type ToolCall, toolCalls, type Turn } from '#shared/transcript/model';
import { linesOf } from '../../support/headless';

/** `a+b → B @3 cut`: a prompt, with + for a blank line, its reply, its time and its outcome. */
function turnOf(line: string): Turn {
  const [, prompt = '', reply = '', at = '0', outcome = 'done'] = /^(.*?) ?→ ?(.*?) ?(?:@(\d+))? ?(cut|stopped)?$/.exec(
    line,
  )!;
  return {
    id: line,
    prompt: prompt ? { text: prompt.replaceAll('+', '\n\n') } : null,
    parts: reply ? [{ type: 'text', text: reply }] : [],
    outcome: { type: outcome as 'done' },
    startedAt: Number(at),
  };
}

const rows = (...lines: string[]) => keyTurns(lines.map(turnOf));

/** Records that found their rows, when the rows were just as they were seen. */
function settled(...lines: string[]) {
  return rows(...lines).map((stored, index): Omit<TurnRecord, 'position'> => {
    const opening = stored.parts.map((part) => ('text' in part ? part.text.replaceAll(' ', '') : '')).join('');
    const link = { at: stored.startedAt, key: stored.id, opening };
    return { turn: turnOf(lines[index]!), state: { type: 'settled', link } };
  });
}

function after(anchor: string | null, type: 'awaiting-rows' | 'never-stored', line: string) {
  const [last] = anchor ? rows(anchor) : [];
  return {
    turn: turnOf(line),
    state: { type, after: last ? { at: last.startedAt, key: last.id } : ('start' as const) },
  };
}

function transcript(records: Omit<TurnRecord, 'position'>[], stored: Turn[], more = {}) {
  const input = { records: records.map((record, position) => ({ ...record, position })), stored };
  const entries = merge({ ...input, hasEarlierRecords: false, hasEarlierRows: false, ...more });
  expect(new Set(entries.map(({ turn }) => turn.id)).size).toBe(entries.length);
  return linesOf(entries.map(({ turn, lacksRows }) => ({ ...turn, isForgotten: lacksRows })));
}

test('a turn that nobody watched is drawn from rows, after a command that was never stored', () => {
  const records = [...settled('a → A @1'), after('a → A @1', 'never-stored', '/help → H @2')];
  expect(transcript(records, rows('a → A @1', 'x → X @3'))).toEqual(['a → A', '/help → H', 'x → X']);
});

test('prompts that a load joined stay the turns that they were', () => {
  const records = settled('go → @1 stopped', 'go → One @2', 'go → Two @3');
  expect(transcript(records, rows('go+go → One @1', 'go → Two @3'))).toEqual([
    'go → (stopped)',
    'go → One',
    'go → Two',
  ]);
});

test('a prompt that nobody watched keeps its own place when it is joined to ours', () => {
  expect(transcript(settled('b → B @2'), rows('x+b → B @1'))).toEqual(['x →', 'b → B']);
  expect(transcript(settled('a → @1 stopped'), rows('a+x → X @1'))).toEqual(['a → (stopped)', 'x → X']);
});

test('a prompt of several paragraphs is one turn', () => {
  expect(transcript(settled('b → B @1', 'a+b → B @2'), rows('b → B @1', 'a+b → B @2'))).toEqual([
    'b → B',
    'a\n\nb → B',
  ]);
});

test('a cut reply gains the end that came while we were away', () => {
  expect(transcript([after(null, 'awaiting-rows', 'a → Ha cut')], rows('a → Half done @1'))).toEqual(['a → Half done']);
});

test('erased turns stay and say so, also where a later turn has their key and their words', () => {
  const records = [...settled('a → A @1', 'b → B @2'), ...settled('a → A @3')];
  const expected = ['a → A (forgotten)', 'b → B (forgotten)', 'a → A'];
  expect(transcript(records, rows('a → A @3'))).toEqual(expected);
  // A switch of the model gives the rows new times.
  expect(transcript(records, rows('a → A @9'))).toEqual(expected);
});

test('a compaction that keeps the first and the last turns leaves the others between them', () => {
  const records = settled('a → A @1', 'b → B @2', 'c → C @3');
  expect(transcript(records, rows('a → A @1', 'c → C @3'))).toEqual(['a → A', 'b → B (forgotten)', 'c → C']);
});

test('a new turn is never taken for an older one with the same words', () => {
  const records = [after('a → A @1', 'awaiting-rows', 'a → A @2')];
  expect(transcript(records, rows('a → A @1'))).toEqual(['a → A', 'a → A']);
  expect(transcript(records, rows('a → A @1', 'a → A @2'))).toEqual(['a → A', 'a → A']);
});

test('of two equal prompts that wait for rows, the first takes the one row that there is', () => {
  const records = [after(null, 'awaiting-rows', 'a → @1 stopped'), after(null, 'awaiting-rows', 'a → @2 cut')];
  const input = { records: records.map((record, position) => ({ ...record, position })), stored: rows('a → @1') };
  const entries = merge({ ...input, hasEarlierRecords: false, hasEarlierRows: false });
  expect(entries.map(({ link }) => link?.at)).toEqual([1, undefined]);
});

test('a turn that was never stored takes rows that come late, and only its own', () => {
  const records = [after(null, 'never-stored', 'a → Mine @1')];
  expect(transcript(records, rows('a → Mine @5'))).toEqual(['a → Mine']);
  expect(transcript(records, rows('a → Theirs @5'))).toEqual(['a → Mine (forgotten)', 'a → Theirs']);
});

test('records from before the rows that have been read wait for their page', () => {
  const records = settled('a → A @1', 'b → B @2');
  expect(
    transcript(
      records,
      rows('b → B @2', 'a → A @3').map((turn) => (turn.startedAt === 3 ? { ...turn, id: 'a-2' } : turn)),
      { hasEarlierRows: true },
    ),
  ).toEqual(['b → B', 'a → A']);
});

test('rows from before the records that have been read wait for theirs', () => {
  expect(transcript(settled('b → B @2'), rows('a → A @1', 'b → B @2'), { hasEarlierRecords: true })).toEqual(['b → B']);
});

test('a late report that Hermes stored under a prompt of its own is drawn once', () => {
  const records = [...settled('a → A @1'), after('a → A @1', 'never-stored', '→ Back @2')];
  expect(transcript(records, rows('a → A @1'))).toEqual(['a → A', '→ Back']);
  expect(transcript(records, rows('a → A @1', 'note → Back @2'))).toEqual(['a → A', 'note → Back']);
});

test('the end of a turn that a compaction kept without its prompt is not shown again', () => {
  const [end] = rows('→ the end @9');
  const stored = [{ ...end!, parts: [{ type: 'summary' as const, text: 'Before' }, ...end!.parts] }];
  expect(transcript(settled('a → Start and the end @1'), stored)).toEqual(['a → Start and the end (forgotten)', '→']);
  expect(transcript([], stored)).toEqual(['→ the end']);
});

const text = (words: string): Part => ({ type: 'text', text: words });
const call = (id: string, more: Partial<ToolCall> = {}): Part => ({
  type: 'tool',
  id,
  kind: 'read',
  title: 'f',
  status: 'done',
  ...more,
});

test.for<[string, string, Part[], Part[], Part[]]>([
  [
    'two glued replies are parted',
    'done',
    [text('Done.## Check')],
    [text('Done.'), text('## Check')],
    [text('Done.'), text('## Check')],
  ],
  [
    'a reply that the rows dropped stays',
    'done',
    [text('Done.'), text('## Check')],
    [text('## Check')],
    [text('Done.'), text('## Check')],
  ],
  ['other words in the rows do not replace ours', 'done', [text('Mine')], [text('Much longer words')], [text('Mine')]],
  [
    'a cut second reply is parted and completed',
    'cut',
    [text('Done.I ran')],
    [text('Done.'), text('I ran it.')],
    [text('Done.'), text('I ran it.')],
  ],
  [
    'they are parted also where only the last was stored',
    'done',
    [text('Done.## Check')],
    [text('## Check')],
    [text('Done.'), text('## Check')],
  ],
  ['a sentence is not cut where only its end was stored', 'done', [text('One two')], [text('two')], [text('One two')]],
  ['a stopped reply does not grow', 'stopped', [text('Ha')], [text('Half')], [text('Ha')]],
  [
    'text that was stored and not sent is added',
    'done',
    [call('w'), text('End')],
    [text('Look'), call('s'), text('End')],
    [text('Look'), call('w'), text('End')],
  ],
  [
    'a call gains its status',
    'done',
    [call('w', { status: 'unreported' })],
    [call('s', { status: 'failed' })],
    [call('w', { status: 'failed' })],
  ],
  ['a cut turn gains later calls', 'cut', [text('Lo')], [text('Look'), call('s')], [text('Look'), call('s')]],
])('%s', ([, outcome, seen, stored, expected]) => {
  const turn = (parts: Part[], type = 'done'): Turn => ({ ...turnOf('a →'), parts, outcome: { type: type as 'done' } });
  const once = completeTurn(turn(seen, outcome), turn(stored));
  expect(once.parts).toEqual(expected);
  expect(completeTurn(once, turn(stored)).parts).toEqual(expected);
});

test("a later call's result that Hermes sent to an earlier one gives way to the rows", () => {
  const turn = (parts: Part[]): Turn => ({ ...turnOf('a →'), parts });
  const row = (id: number) => ({ name: 'read_file', result: { row: id, callId: `s${id}`, bytes: 9 } });
  const seen = [
    call('w1', { status: 'failed', output: 'Not found: g' }),
    call('w2', { title: 'g', status: 'unreported' }),
  ];
  const stored = [call('s1', row(1)), call('s2', { ...row(2), title: 'g', status: 'failed' })];
  expect(completeTurn(turn(seen), turn(stored)).parts).toEqual([
    call('w1', row(1)),
    call('w2', { ...row(2), title: 'g', status: 'failed' }),
  ]);
});

describe("a call is not given another call's row", () => {
  const turn = (parts: Part[]): Turn => ({ ...turnOf('a →'), parts });
  const row = (id: number, more: Partial<ToolCall>) =>
    call(`s${id}`, { ...more, result: { row: id, callId: `s${id}`, bytes: 9 } });
  const rowsOf = (seen: Partial<ToolCall>[], stored: Part[]) =>
    toolCalls(completeTurn(turn(seen.map((more, index) => call(`w${index}`, more))), turn(stored))).map(
      ({ result }) => result?.row,
    );
  const summary: Part = { type: 'summary', text: 'So far' };
  const [ls, check, pwd] = [{ title: 'ls' }, { title: 'npm test' }, { title: 'pwd' }];

  test('where a compaction erased one run of a command that ran twice', () => {
    expect(rowsOf([ls, check, check, pwd], [row(1, ls), summary, row(3, check), row(4, pwd)])).toEqual([
      1,
      undefined,
      undefined,
      4,
    ]);
    expect(rowsOf([check, check], [row(1, check), summary, row(2, check)])).toEqual([1, 2]);
  });

  test('where the end of another turn follows the summary', () => {
    expect(rowsOf([ls], [summary, row(9, pwd)])).toEqual([undefined]);
  });

  test('where only the rows have a call of an unknown tool', () => {
    const plan = { kind: 'other', name: 'todo', title: 'Plan' } as const;
    const stored = [row(1, { kind: 'other', name: 'nope', title: 'nope' }), row(2, { ...plan, title: 'Plan: Look' })];
    expect(rowsOf([plan], stored)).toEqual([2]);
  });
});
