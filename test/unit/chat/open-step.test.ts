// What steps open to, on recordings of real Hermes: as they were watched, as stored, and from the wire alone.
import { describe, expect } from 'vitest';
import { openStep } from '#main/chat/open-step';
import { viewOf } from '#main/hermes/steps/view';
import { type ToolCall, toolCalls } from '#shared/transcript/model';
import { Headless } from '../../support/headless';
import { HOSTILE } from '../../support/recorder/samples';
import { replay } from '../../support/recording';
import { test } from '../../support/unit';
import { useRecording } from '../../support/use-recording';
import type { World } from '../../support/world';

function stepsIn(app: Headless) {
  const opened = async (call: ToolCall) => ({ ...call, ...(await openStep(call, app.chat.timeline)) });
  return Promise.all(app.view.turns.flatMap(toolCalls).map(opened));
}

/** Plays a recording, and gives its steps as watched, and as an app that never saw the turn reads them. */
async function play(world: World, recording: string) {
  const { sessionId, steps } = useRecording(world, recording);
  const app = new Headless(world);
  app.chat.changed.add(({ requests: [request] }) => {
    if (request) app.chat.command({ type: 'answered', requestId: request.id, optionId: 'allow_once' });
  });
  await app.ask(...steps.flatMap((step) => (step.type === 'send' ? step.text : [])));
  const other = new Headless(world, { chatId: sessionId, store: 'other.db' });
  await other.atRest();
  const [watched, stored] = [await stepsIn(app), await stepsIn(other)];
  const seen = (all: typeof stored) =>
    all.map(({ kind, title, status, outcome, blocks }) => ({ kind, title, status, outcome, blocks }));
  // Hermes refuses a call of an unknown tool before it tells the client of it.
  expect(seen(watched)).toEqual(seen(stored.filter(({ name }) => name !== 'no_such_tool')));
  return { watched, stored, other };
}

const lines = (steps: ToolCall[]) => steps.map(({ title, outcome }) => [title, outcome].filter(Boolean).join(' → '));

test('searches, reads, edits, commands and scripts', async ({ world }) => {
  const { watched, stored, other } = await play(world, '0.20.0/files');
  const [grouped, byName, counts, none, missing, range, page, patch, replace, write, command, script] = stored;
  expect(lines(stored).slice(0, 10)).toEqual([
    'rate1|onerror → 12 matches',
    '*.txt → 2 files',
    'rate → 30 matches',
    'nowhere → No matches',
    'missing.txt → File not found',
    'rates.py → 5 lines',
    'page.html → 2 lines',
    'rates.py, added.txt, old.txt',
    'rates.py',
    'notes.txt',
  ]);
  expect(grouped!.blocks).toEqual([
    {
      type: 'matches',
      files: expect.arrayContaining([
        { path: 'page.html', lines: [{ number: 2, text: HOSTILE }] },
        { path: 'rates.py', lines: expect.arrayContaining([{ number: 19, text: 'rate19 = 19' }]) },
      ]),
    },
  ]);
  expect(byName!.blocks).toMatchObject([{ files: expect.arrayContaining([{ path: 'old.txt', lines: [] }]) }]);
  expect(counts!.blocks).toMatchObject([{ files: [{ path: 'rates.py', count: 30 }] }]);
  expect(none!.blocks).toEqual([{ type: 'note', text: 'Nothing was found.' }]);
  expect(missing!.blocks).toEqual([{ type: 'error', text: 'File not found: missing.txt' }]);
  expect(range!.blocks).toEqual([
    { type: 'code', path: 'rates.py', firstLine: 11, text: expect.stringMatching(/^rate11 = 11\n.*= 15\n$/s) },
    { type: 'note', text: 'Lines 11–15 of 30' },
  ]);
  expect(page!.blocks).toMatchObject([{ text: `<h1>Rates</h1>\r\n${HOSTILE}\r\n` }]);

  expect(patch!.diffs).toEqual([
    { path: 'rates.py', patch: expect.stringContaining('@@ -17,7 +17,7 @@') },
    { path: 'added.txt', patch: expect.stringContaining(`@@ -0,0 +1,1 @@\n+${HOSTILE}`) },
    { path: 'old.txt', patch: expect.stringContaining('-No longer needed.') },
  ]);
  expect([watched[7]!.diffs, watched[8]!.diffs]).toEqual([patch!.diffs, replace!.diffs]);
  // Only the request for a write has the text that it replaces.
  expect([watched[9]!.diffs, write!.diffs]).toMatchObject([[{ oldText: 'alpha\nbeta\ngamma\n' }], [{ oldText: '' }]]);

  expect(command!.blocks).toEqual([
    { type: 'command', text: "printf '\\033[31mred\\033[0m\\n'; cat page.html; exit 3" },
    { type: 'output', text: `red\n<h1>Rates</h1>\r\n${HOSTILE}` },
  ]);
  expect(script!.blocks).toEqual([
    { type: 'code', language: 'python', text: `print('${HOSTILE}')\nprint(1 / 0)` },
    { type: 'output', text: expect.toSatisfy((text: string) => text.match(/ZeroDivisionError/g)?.length === 1) },
  ]);
  const row = world.query<{ content: string }>('SELECT content FROM messages WHERE id = ?', range!.result!.row);
  expect((await other.chat.timeline.readResult(range!.result!))?.raw).toBe(row[0]!.content);
});

// Hermes ran its own browser tools against a mock of the Camofox server. No real browser was recorded.
test('the web, the browser and pictures', async ({ world }) => {
  const { stored } = await play(world, '0.20.0/web');
  const [search, outage, fetch, navigate, click, screenshot, local, remote] = stored;
  const site = new URL(navigate!.title).origin;
  expect(lines([search!, outage!, click!])).toEqual(['rounding cents → 2 results', 'outage → 503', 'click @e2']);
  expect(search!.blocks).toEqual([
    {
      type: 'pages',
      pages: [
        { url: `${site}/rounding`, title: 'Rounding half to even', text: 'Why banks round this way.' },
        { url: 'javascript:void(0)', title: HOSTILE, text: HOSTILE },
      ],
    },
  ]);
  expect(outage!.blocks).toEqual([{ type: 'error', text: expect.stringContaining('503 Service Unavailable') }]);
  expect(fetch!.blocks).toMatchObject([
    { pages: [{ text: expect.stringMatching(/^# Rounding\n/) }, { url: `${site}/gone`, error: '404 Not Found' }] },
  ]);
  expect(navigate!.blocks).toMatchObject([
    { pages: [{ url: `${site}/shop` }] },
    { text: expect.stringContaining('button "Pay"') },
  ]);
  expect(screenshot!.blocks).toEqual([
    { type: 'picture', source: expect.stringContaining(`${world.hermesHome}/browser_screenshots/`) },
    { type: 'text', label: 'Question', text: 'Did the payment go through?' },
    { type: 'text', label: 'Answer', text: 'A side answer' },
  ]);
  expect([local!.blocks[0], remote!.blocks[0]]).toEqual([
    { type: 'picture', source: `${world.project}/picture.png` },
    { type: 'picture', source: `${site}/screenshot` },
  ]);
});

test('memory, skills and the plan', async ({ world }) => {
  const { stored } = await play(world, '0.20.0/learning');
  const [, replaced, unmatched, batch, created, patched, viewed, listed, plan] = stored;
  expect(lines(stored).slice(0, 4)).toEqual([
    `Remember: Prices are in euros. ${HOSTILE}`,
    'Update memory: Prices are in cents.',
    "Forget: likes tea → No entry matched 'likes tea'",
    'Update memory',
  ]);
  expect(replaced!.blocks[0]).toEqual({
    type: 'entries',
    label: 'Memory',
    entries: [
      { change: 'removed', text: '…in euros…' },
      { change: 'added', text: 'Prices are in cents.' },
    ],
  });
  expect(unmatched!.blocks.map(({ type }) => type)).toEqual(['entries', 'error']);
  expect(batch!.blocks).toMatchObject([
    { label: 'Memory about you', entries: [{ text: 'Works in Lyon.' }, { text: 'Prefers short answers.' }] },
    { text: 'This memory is now 2% full.' },
  ]);
  expect(created!.diffs).toMatchObject([{ oldText: '', newText: expect.stringContaining('Round down.') }]);
  expect(patched!.diffs).toMatchObject([{ oldText: 'down', newText: 'half to even', isFragment: true }]);
  expect(viewed!.blocks).toMatchObject([{ type: 'code', path: `${world.hermesHome}/skills/rounding/SKILL.md` }]);
  expect(listed!.blocks).toEqual([{ type: 'fields', fields: [{ name: 'rounding', value: 'Round prices.' }] }]);
  expect(plan).toMatchObject({
    outcome: '0 of 1 done',
    blocks: [{ steps: [{ text: HOSTILE, status: 'in_progress' }] }],
  });
});

test.for(['0.19.0', '0.20.0'])('MCP tools on %s', async (release, { world }) => {
  const { stored } = await play(world, `${release}/mcp`);
  const [issue, chart] = stored;
  expect(lines(stored)).toEqual([
    'tracker: get_issue',
    'tracker: draw_chart',
    'tracker: close_issue → Issue 7 is locked',
    'no such tool → No such tool',
  ]);
  expect(issue!.blocks).toMatchObject([
    { fields: [{ name: 'Server', value: 'tracker' }, { value: 'get_issue' }] },
    { label: 'Input', fields: [{ name: 'number', value: '42' }, { value: 'title, labels' }] },
    {
      label: 'Result',
      fields: [
        {},
        { name: 'title', value: HOSTILE },
        {},
        {},
        { name: 'author', value: [{ name: 'name', value: 'Ada' }] },
      ],
    },
  ]);
  expect(chart!.blocks.slice(2)).toEqual([
    { type: 'text', label: 'Result', text: `Open issues by week. ${HOSTILE}` },
    { type: 'picture', source: expect.stringMatching(/\/cache\/images\/\w+\.png$/) },
  ]);
});

test('a delegation opens to its goals, and the rest of #work as it was watched', async ({ world }) => {
  const { stored } = await play(world, '0.20.0/work');
  expect(stored.find(({ name }) => name === 'delegate_task')!.blocks).toMatchObject([
    { label: 'Subagent 1', fields: [{ name: 'Goal', value: 'Audit the callers #wait2' }] },
    { label: 'Subagent 2' },
  ]);
});

describe('with no row, a step opens to what the wire said', () => {
  const wireViews = async (name: string) => (await replay(name)).turns.flatMap(toolCalls).map((call) => viewOf(call));

  test('of searches and a read', async () => {
    const [grouped, byName, , , missing, unreported] = await wireViews('0.20.0/files');
    expect([grouped, byName]).toMatchObject([[{ files: { length: 2 } }], [{ files: { length: 2 } }]]);
    expect([missing, unreported]).toEqual([[{ type: 'error', text: 'File not found: missing.txt' }], []]);
    expect(await wireViews('0.20.0/work')).toContainEqual([
      {
        type: 'matches',
        files: [{ path: 'checks.py', lines: [{ number: 4, text: expect.stringMatching(/^print/) }] }],
      },
    ]);
  });

  test('of the web and a picture', async () => {
    const views = await wireViews('0.20.0/web');
    expect(views[0]).toMatchObject([{ pages: [{ title: 'Rounding half to even' }, { title: HOSTILE }] }]);
    expect(views[6]).toMatchObject([{ source: '/home/demo/project/picture.png' }, { text: HOSTILE }]);
  });

  test.for(['0.11.0', '0.12.0', '0.14.0', '0.18.2'])('of the commands of %s', async (release) => {
    const views = await wireViews(`${release}/tools`);
    expect(views.findLast(([first]) => first?.type === 'command')).toMatchObject([{}, { type: 'output' }]);
  });
});

test('a result that cannot be read leaves what was known, and says why', async () => {
  const step = { kind: 'execute', name: 'terminal', title: 'ls', status: 'done', output: 'a.txt' };
  const readResult = () => Promise.reject(new Error('The link is down.'));
  expect(await openStep({ ...step, result: { row: 1, callId: '', bytes: 9 } }, { readResult })).toMatchObject({
    blocks: [{ text: 'ls' }, { text: 'a.txt' }],
    failure: { cause: expect.stringContaining('The link is down.') },
  });
});
