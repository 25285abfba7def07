import { readdirSync } from 'node:fs';
import { expect } from 'vitest';
import { replyText, toolCalls } from '#shared/transcript/model';
import { toMarkdown } from '#shared/transcript/to-markdown';
import { AcpClient } from '../../support/acp-client';
import { FIXTURES, replay } from '../../support/recording';
import { test } from '../../support/unit';
import { useRecording } from '../../support/use-recording';

const RECORDINGS = readdirSync(FIXTURES, { recursive: true, encoding: 'utf8' })
  .filter((name) => name.endsWith('.jsonl'))
  .map((name) => name.slice(0, -'.jsonl'.length).replace('\\', '/'));

test.for(RECORDINGS)('%s replays to its transcript', async (name) => {
  const { turns, failures } = await replay(name);
  const notOpened = failures.map(({ cause }) => `Not opened: ${cause}\n\n`).join('');
  await expect(notOpened + toMarkdown(turns)).toMatchFileSnapshot(`${FIXTURES}/${name}.md`);
});

test("a turn's tokens are its own, where Hermes reports a running total", async () => {
  const { turns } = await replay('0.18.2/tools');
  expect(turns.map(({ tokens }) => tokens)).toEqual([4200, 2100]);
});

test("a permission request finds its card, and keeps Hermes's options", async () => {
  const { turns, requests } = await replay('0.18.2/permissions');
  expect(requests[0]).toMatchObject({
    callId: toolCalls(turns[0]!)[0]!.id,
    subject: 'rm -rf ./build',
    reason: 'recursive delete',
  });
  expect(requests[0]!.options.map(({ id, lasting }) => [id, lasting])).toEqual([
    ['allow_once', false],
    ['allow_session', true],
    ['allow_always', true],
    ['deny', false],
    ['deny_always', true],
  ]);
});

test('an edit request carries its diff', async () => {
  const { requests } = await replay('0.18.2/edits');
  expect(requests[0]!.diffs).toEqual([
    { path: 'notes.txt', oldText: 'alpha\nbeta\ngamma\n', newText: 'alpha\nBETA\ngamma\n' },
  ]);
});

test('Stop during a tool jams 0.18.2 and not 0.14', async () => {
  expect((await replay('0.18.2/cancel')).jams).toBeGreaterThan(0);
  expect((await replay('0.14.0/cancel')).jams).toBe(0);
});

test.for(['0.12.0', '0.14.0', '0.18.2'])('no provider error of %s passes for a reply', async (version) => {
  const { turns } = await replay(`${version}/provider-errors`);
  const failed = turns.filter(({ prompt }) => prompt?.text.includes('#status'));
  expect(failed.length).toBeGreaterThan(0);
  for (const turn of failed) expect([turn.outcome.type, replyText(turn)]).toEqual(['failed', '']);
});

test.for(['0.11.0', '0.12.0', '0.18.2'])('the log of %s names the MCP server that failed, and why', async (version) => {
  const { facts } = await replay(`${version}/broken-mcp`);
  expect(facts.mcp?.find(({ name }) => name === 'fetch')).toMatchObject({
    state: { type: 'failed' },
    error: expect.stringMatching(/^Connection (closed|lost)$/),
  });
});

test.for(['0.12.0', '0.18.2'])('with no provider, %s is diagnosed so', async (version) => {
  expect((await replay(`${version}/no-model`)).failures).toMatchObject([{ kind: 'no-provider' }]);
});

test.for(['0.19.0', '0.20.0'])(
  'as a program, a recording of %s changes state.db as it goes',
  async (version, { world, onTestFinished }) => {
    const { sessionId, steps } = useRecording(world, `${version}/stop`);
    expect(steps).toEqual([
      { type: 'send', text: 'Count #slow', stopAfter: expect.stringMatching(/^w0 w1 /) },
      { type: 'send', text: 'Never mind' },
      { type: 'restart' },
      { type: 'send', text: 'Go on' },
    ]);
    const [first, second] = [new AcpClient(world), new AcpClient(world)];
    for (const agent of [first, second]) onTestFinished(() => agent.kill());
    await first.open();
    expect([first.sessionId, world.rows(sessionId)]).toEqual([sessionId, []]);

    const sentAt = Date.now() / 1000;
    const stopped = first.prompt('Count #slow');
    await expect.poll(() => first.said()).toContain('w9');
    first.cancel();
    expect((await stopped).ending).toBe('cancelled');
    expect((await first.prompt('Something else')).ending).toContain(
      'The recording goes on with session/prompt "Never mind"',
    );
    expect((await first.prompt('Never mind')).said).toBe('You said: Never mind');
    const before = world.rows(sessionId);
    expect(before.map(({ role }) => role)).toEqual(['user', 'assistant', 'user', 'assistant']);
    expect(before[2]!.content!.startsWith('Count #slow')).toBe(version === '0.20.0');
    expect(before[0]!.timestamp).toBeGreaterThanOrEqual(sentAt);

    await second.open(sessionId);
    expect(world.rows(sessionId)).toEqual(before.map((row) => ({ ...row, id: row.id + before.length })));
    expect((await second.prompt('Go on')).said).toBe('You said: Go on');
  },
);
