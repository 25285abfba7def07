// What a stored call's line says, which is read without its whole result, and the views that no recording has.
import { expect } from 'vitest';
import { ToolCards } from '#main/hermes/acp/tool-cards';
import type { History } from '#main/hermes/history/history';
import { viewOf } from '#main/hermes/steps/view';
import { readResult } from '#main/hermes/tool-result';
import { toolCalls, type Turn } from '#shared/transcript/model';
import { reduceTurn, type TurnEvent } from '#shared/transcript/reducer';
import { signal } from '../../support/unit';
import { reply, test, user } from './later-db';

const calling = (names: string[], timestamp = 2000) =>
  reply('', { timestamp, tool_calls: JSON.stringify(names.map((name) => ({ id: name, function: { name } }))) });

const result = (name: string, content: string, timestamp = 2001) => ({
  role: 'tool',
  tool_call_id: name,
  content,
  timestamp,
});

async function callsIn(history: History) {
  const pages = history.pages('s');
  const [batch] = await Array.fromAsync(pages.toolDetails((await pages.latest(10, signal)).turns, signal));
  return toolCalls(batch![0]!.turn);
}

const numbered = (from: number, count: number) =>
  Array.from({ length: count }, (_, index) => `${from + index}|say "${index}|\\n"`).join('\n');

const hits = Array.from({ length: 8 }, (_, index) => ({ description: 'word '.repeat(300), position: index + 1 }));

test.for([
  ['read_file', '1,200 lines', { content: `${numbered(501, 1200)}\n1701|`, total_lines: 9000 }],
  ['read_file', '1 line', { content: '     1|no newline at its end', total_lines: 0 }],
  ['search_files', '412 matches', { total_count: 412, matches_text: './a\n'.repeat(2000) }],
  ['web_search', '8 results', { success: true, data: { web: hits } }],
  ['web_search', 'No results', { success: true, data: { web: [] } }],
  ['web_extract', '404', { results: [{ url: 'https://example.org/500', content: '', error: '404 Not Found' }] }],
  ['patch', 'Could not find a match for old_string i…', { error: 'Could not find a match for old_string in the file' }],
  ['terminal', undefined, { output: 'Error: 503', exit_code: 1 }],
] as const)('the line of a stored %s says %s', async ([name, outcome, content], { db, history }) => {
  db.chat('s', [user('Go'), calling([name]), result(name, JSON.stringify(content, null, 1))]);
  expect((await callsIn(history))[0]!.outcome).toBe(outcome);
});

test('a stored call took the time since the row before its result, unless the two were written together', async ({
  db,
  history,
}) => {
  const rows = [
    calling(['a', 'b', 'c']),
    result('a', '', 2003.5),
    result('b', '', 2003.502),
    result('c', '', 2004.502),
  ];
  db.chat('s', [user('Go'), ...rows]);
  expect((await callsIn(history)).map(({ durationMs }) => durationMs)).toEqual([3500, undefined, 1000]);
});

const step = { kind: 'execute', name: 'terminal', title: 'make', status: 'done' };
const stored = (raw: string) => ({ ...readResult(raw), raw });

test('a command keeps the colours of its live output, which Hermes takes out of the result', () => {
  const events: TurnEvent[] = [
    { type: 'tool-started', call: { type: 'tool', id: 'a', kind: 'execute', title: 'make', status: 'running' } },
    { type: 'tool-printed', id: 'a', tail: '…\n\u001b[32mok\u001b[0m two\n' },
    { type: 'tool-changed', id: 'a', change: { status: 'done', output: 'ok one\nok two' } },
  ];
  const empty: Turn = { id: 't', prompt: null, parts: [], outcome: { type: 'running' }, startedAt: 0 };
  const [call] = toolCalls(events.reduce((turn, event) => reduceTurn(turn, event, 0), empty));
  expect(viewOf(call!)[1]).toEqual({ type: 'output', text: 'ok one\n\u001b[32mok\u001b[0m two' });
  expect(viewOf({ ...call!, output: 'ok [hidden]' })[1]).toEqual({ type: 'output', text: 'ok [hidden]' });
});

test("a compaction's notice does not take the place of the output that was seen", () => {
  const output = 'line\n'.repeat(50);
  expect(viewOf({ ...step, output }, stored('[terminal] ran `make`'))[1]).toEqual({ type: 'output', text: output });
});

test('a record with only its arguments and output still opens to its view', () => {
  const read = { kind: 'read', name: 'read_file', title: 'a.py', status: 'done', output: '     7|x = 1\n     8|' };
  expect(viewOf(read)).toEqual([{ type: 'code', path: 'a.py', firstLine: 7, text: 'x = 1\n' }]);
  expect(viewOf({ kind: 'other', title: 'Weather', status: 'done', args: '{"city": "Lyon"}', output: 'Rain' })).toEqual(
    [
      { type: 'fields', label: 'Input', fields: [{ name: 'city', value: 'Lyon' }] },
      { type: 'text', label: 'Result', text: 'Rain' },
    ],
  );
});

// The shapes below follow Hermes's source. None of them was seen in a run.
test('a screenshot that the model saw itself is shown, with no answer', () => {
  const raw = 'Image attached natively for the main model (9.1 KB). Screenshot path: /tmp/my shot.png';
  expect(viewOf({ ...step, name: 'browser_vision' }, stored(raw))).toEqual([
    { type: 'picture', source: '/tmp/my shot.png' },
  ]);
});

test('a scheduled job and a process open to their fields', () => {
  const job = stored(JSON.stringify({ success: true, job_id: 'a1', hint: 'For the model' }));
  expect(viewOf({ ...step, name: 'cronjob_manage', args: '{"action": "create"}' }, job)).toMatchObject([
    { fields: [{ name: 'action', value: 'create' }] },
    { fields: [{ name: 'job_id', value: 'a1' }] },
  ]);
  const ended = stored(JSON.stringify({ status: 'exited', exit_code: 2, output: 'No rule' }));
  expect(viewOf({ ...step, name: 'process', status: 'failed' }, ended)).toMatchObject([
    { fields: [{ value: 'exited' }, { value: '2' }] },
    { type: 'output', text: 'No rule' },
  ]);
});

test('a huge result gives its first fields, and says so', () => {
  const rows = stored(JSON.stringify({ result: Array.from({ length: 5000 }, (_, id) => ({ id })) }));
  expect(viewOf({ ...step, name: 'mcp_db_query' }, rows)).toMatchObject([
    { fields: { length: 150 } },
    { type: 'note' },
  ]);
});

test('an edit whose diff Hermes garbled, for want of a last newline, is shown as it was asked for', async ({
  db,
  history,
}) => {
  const args = JSON.stringify({ path: 'a.txt', old_string: 'x+1', new_string: 'x+2' });
  const diff = '--- a//p/a.txt\n+++ b//p/a.txt\n@@ -1,2 +1,2 @@\n top\n-x+1+x+2';
  db.chat('s', [
    user('Go'),
    reply('', { tool_calls: JSON.stringify([{ id: 'patch', function: { name: 'patch', arguments: args } }]) }),
    result('patch', JSON.stringify({ success: true, diff })),
  ]);
  expect((await callsIn(history))[0]!.diffs).toEqual([
    { path: 'a.txt', oldText: 'x+1', newText: 'x+2', isFragment: true },
  ]);
});

function mcpResultView(text: string) {
  const raw = JSON.stringify({ result: text });
  return viewOf({ kind: 'other', name: 'mcp__a__b', title: '', status: 'done' }, { ...readResult(raw), raw }).slice(1);
}

test('a number too long for JavaScript keeps its digits', () => {
  const id = '1234567890123456789';
  expect(mcpResultView(`{"id": ${id}, "all": [${id}], "n": 0.30000000000000004}`)).toMatchObject([
    { fields: [{ value: id }, { value: [{ value: id }] }, { value: '0.30000000000000004' }] },
  ]);
});

test.for(['[]', '{}', '{"items": [], "next": null}'])('a result with no field to show is shown as text: %s', (text) => {
  expect(mcpResultView(text)).toEqual([{ type: 'text', label: 'Result', text }]);
});

test("a command's output gets back its colours, and no other escapes", () => {
  const liveOutput = '\u001b[31mred\u001b(B\u001b[m \u001b]8;;file:///a\u0007a\u001b]8;;\u0007\n';
  expect(viewOf({ kind: 'execute', title: 'ls', status: 'done', output: 'red a', liveOutput }).at(-1)).toEqual({
    type: 'output',
    text: '\u001b[31mred\u001b[m a',
  });
});

test.for(['memory', 'patch', 'vision_analyze'])('a call of %s that a stop skipped says so', (name) => {
  const raw = '[Tool execution cancelled]';
  const step = { kind: 'other', name, title: '', status: 'stopped', args: '{"content": "Likes tea"}' };
  expect(viewOf(step, { ...readResult(raw), raw }).at(-1)).toEqual({ type: 'error', text: raw });
});

test('live output keeps its colours, and no other escape', () => {
  const text = '\u001b[32mok\u001b(B\u001b[m done';
  const content = [{ type: 'content', content: { type: 'text', text } } as const];
  expect(new ToolCards().update({ toolCallId: 'c', status: 'in_progress', content })).toEqual([
    { type: 'tool-printed', id: 'c', tail: '\u001b[32mok\u001b[m done' },
  ]);
});
