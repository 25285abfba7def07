import { expect } from 'vitest';
import { completeTurn } from '#main/chat/timeline/complete-turn';
import { describeCall, describeLiveCall } from '#main/hermes/tool-call';
import { readResult } from '#main/hermes/tool-result';
import { type ToolCall, toolCalls } from '#shared/transcript/model';
import { signal } from '../../support/unit';
import { step, test, turnsOf, user } from './later-db';

test("a stored call has the provider's id, unless its turn has used that", async ({ db, history }) => {
  db.chat('s', [user('Go'), ...['call-1', 'call-1', '', 'b'].flatMap((id) => step(id)), user('Again'), ...step('b')]);
  expect((await turnsOf(history, 's')).map((turn) => toolCalls(turn).map(({ id }) => id))).toEqual([
    ['call-1', 'call-2', 'call-3', 'b'],
    ['b'],
  ]);
});

test('a live call finds its row by that id, and its cut output leads to the whole', async ({ db, history }) => {
  const whole = 'line\n'.repeat(200);
  db.chat('s', [user('Go'), ...step('a'), ...step('b', whole), step('c')[0]!]);
  const pages = history.pages('s');
  const [[stored] = []] = await Array.fromAsync(pages.toolDetails((await pages.latest(9, signal)).turns, signal));
  const { output } = readResult(`${whole.slice(0, 400)}\n... (1000 chars total, truncated)`);
  const live: ToolCall = { type: 'tool', id: 'b', kind: 'execute', title: 'ls', status: 'done', output };
  const seen = { ...stored!.turn, parts: [live, { ...live, id: 'c' }], outcome: { type: 'stopped' } as const };
  const [cut, unanswered] = toolCalls(completeTurn(seen, stored!.turn));
  expect([cut?.output, unanswered?.result]).toEqual([output, undefined]);
  expect(await history.result(cut!.result!, signal)).toEqual({ output: whole, raw: whole });
});

test.for([
  ['read_file: notes.txt', { path: 'notes.txt' }, 'read notes.txt'],
  ['read_file: my notes.txt L5-20', { path: 'my notes.txt' }, 'read my notes.txt'],
  ['write_file: a.txt', { path: 'a.txt' }, 'edit a.txt'],
  ['patch: a.txt', { path: 'a.txt' }, 'edit a.txt'],
  ['terminal: echo a: b', { command: 'echo a: b' }, 'execute echo a: b'],
  ['execute_code: print(1)', { code: 'print(1)' }, 'execute print(1)'],
  ['search_files: TODO', { pattern: 'TODO' }, 'search TODO'],
  ['session_search: recall: "pears"', { query: 'pears' }, 'search pears'],
  ['web_search: pears', { query: 'pears' }, 'fetch pears'],
  ['web_extract: https://example.org', { urls: ['https://example.org'] }, 'fetch https://example.org'],
  ['browser_navigate: https://example.org', { url: 'https://example.org' }, 'browser https://example.org'],
  ['browser_snapshot', {}, 'browser snapshot'],
  ['delegate_task: Count', { goal: 'Count' }, 'execute Count'],
  ['delegate_task: 2 tasks: a | b', { tasks: [{}, {}] }, 'execute 2 subagents'],
  ['memory: +user: "likes pears"', { action: 'add' }, 'other Update memory'],
  ['skill_view: tidy → notes.md', { name: 'tidy' }, 'read skill tidy'],
  ['todo_list: planning 2 task(s)', {}, 'other Plan'],
  ['process_manage: poll proc_1', { action: 'poll', session_id: 'proc_1' }, 'execute process poll proc_1'],
  ['cronjob_manage: list', { action: 'list' }, 'other cron list'],
] as const)('the later title %s draws as its stored call does', ([title, args, drawn]) => {
  const calls = [describeLiveCall({ title }), describeCall(title.split(':', 1).join(''), args)];
  expect(calls.map((call) => `${call.kind} ${call.title}`)).toEqual([drawn, drawn]);
});

test('an unknown tool keeps its preview unless its arguments came too, and a sentence is no tool', () => {
  const title = 'send_message: to Ann';
  expect(describeLiveCall({ title })).toEqual({ kind: 'other', name: 'send_message', title: 'send message: to Ann' });
  expect(describeLiveCall({ title, rawInput: { to: 'Ann' } }).title).toBe('send message');
  expect(describeLiveCall({ kind: 'read', title: 'Reading: a.txt' })).toEqual({
    kind: 'read',
    title: 'Reading: a.txt',
  });
});
