import { expect } from 'vitest';
import type { Hermes } from '#main/hermes/hermes';
import { ToolCards } from '#main/hermes/acp/tool-cards';
import { isCutOnWire, readResult } from '#main/hermes/tool-result';
import { toolCalls } from '#shared/transcript/model';
import { signal, test } from '../../support/unit';
import type { World } from '../../support/world';

const wrapped = (text: string) =>
  `<untrusted_tool_result source="web_search">\nA warning to the model.\n\n${text}\n</untrusted_tool_result>`;

const json = (value: unknown) => JSON.stringify(value, null, 2);

const cutForWire = (text: string, kept: number) =>
  `${text.slice(0, kept)}\n... (${text.length} chars total, truncated)`;

/** The card of a call with this stored result, and what opening the card reads. */
async function stored(world: World, hermes: Hermes, content: string) {
  world.seed('s', [
    'Go',
    { role: 'assistant', content: '', tool_calls: JSON.stringify([{ id: 'a', function: { name: 'tool' } }]) },
    { role: 'tool', content, tool_call_id: 'a' },
  ]);
  const history = await hermes.history();
  const pages = history.pages('s');
  const [batch] = await Array.fromAsync(pages.toolDetails((await pages.latest(10, signal)).turns, signal));
  const card = toolCalls(batch![0]!.turn)[0]!;
  return { status: card.status, opened: await history.result(card.result!, signal) };
}

function live(text: string) {
  const content = [{ type: 'content' as const, content: { type: 'text' as const, text } }];
  return new ToolCards().update({ toolCallId: 'a', status: 'completed', content })[0];
}

const HITS = json({ success: true, data: { web: [{ title: 'A', description: 'error '.repeat(2000) }] } });
const LONG_REASON = 'down '.repeat(2000);

test.for([
  ['a search that got 503', json({ success: false, error: 'HTTP 503' }), 'failed', 'HTTP 503'],
  ['a failure with a hint behind it', `${json({ error: 'HTTP 503' })}\n\n[Tool loop warning]`, 'failed', 'HTTP 503'],
  ['a long failure', json({ success: false, error: LONG_REASON }), 'failed', LONG_REASON],
  ['no page fetched', json({ results: [{ url: 'a', content: '', error: '503' }] }), 'failed', 'a: 503'],
  ['a tool that threw', "Error executing tool 'web_search': x", 'failed', "Error executing tool 'web_search': x"],
  ['hits', HITS, 'done', HITS],
  ['plain text', 'A page\n\nof text', 'done', 'A page\n\nof text'],
])('%s shows without its wrapper, live and stored', async ([, text, status, output], { world, hermes }) => {
  expect(live(wrapped(text!))).toMatchObject({ change: { status, output } });
  expect(await stored(world, hermes, wrapped(text!))).toMatchObject({ status, opened: { output } });
});

test('a wrapped result that the wire cut keeps its status', () => {
  const failure = cutForWire(wrapped(json({ success: false, error: LONG_REASON })), 4900);
  expect(live(failure)).toMatchObject({ change: { status: 'failed', output: expect.stringMatching(/^\{/) } });
  expect(live(cutForWire(wrapped(HITS), 4900))).toMatchObject({ change: { status: 'done' } });
});

test('one page fetched is a success, and a steer behind the wrapper is kept', () => {
  const results = [
    { url: 'a', content: '', error: '503' },
    { url: 'b', content: 'Text', error: null },
  ];
  expect(readResult(`${wrapped(json({ results }))}\n\nUser guidance: stop`)).toEqual({
    status: 'done',
    output: json({ results }),
    guidance: ['stop'],
  });
});

const LOUD = Array.from({ length: 400 }, (_, index) => `line ${index + 1} of the output`).join('\n');

test.for([
  `terminal result\n- **output:** ${cutForWire(LOUD, 400)}\n- **exit_code:** 0`,
  cutForWire(`Read a.txt\n\n\`\`\`\n${LOUD}`, 4900),
  cutForWire(`Exit code: 0\n\nOutput:\n${LOUD}`, 4900),
  cutForWire(wrapped(HITS), 4900),
  'tool result\n- **rows:** 9 items\n  1. a\n  ... 1 more items',
  'tool result\n- **row:**\n  - ... 3 more fields',
  'tool result\n- ... more fields truncated',
  'Processes: 21\n- a\n... 1 more process(es)',
  'Search results\n\nResults truncated. Narrow the search, and so on.',
  '**Skill loaded**\n\n_Full skill content is available to the agent but hidden here._',
  'Web results: 11\n• A',
])('an output that Hermes shortened for the wire is known as cut: %#', (text) => {
  expect(isCutOnWire(readResult(text).output)).toBe(true);
});

test('an output that came whole is not cut', () => {
  const whole = ['', LOUD, 'Web results: 10\n• A', 'said ... (9 chars total, truncated) once'];
  expect(whole.filter(isCutOnWire)).toEqual([]);
});

test("a long command's row gives all of its output", async ({ world, hermes }) => {
  const output = `${LOUD}\n日本語 "quoted"\n\nUser guidance: printed`;
  expect(await stored(world, hermes, JSON.stringify({ output, exit_code: 0, error: null }))).toEqual({
    status: 'done',
    opened: { status: 'done', exitCode: 0, output, raw: JSON.stringify({ output, exit_code: 0, error: null }) },
  });
});
