import { PassThrough } from 'node:stream';
import { setImmediate as tick } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Agent } from '#main/hermes/acp/agent';
import type { AgentEvent } from '#main/hermes/acp/agent-event';
import type { Exit } from '#main/host/host';

const BEGUN = '2026-08-07 18:48:57 [INFO] tools.terminal_tool: Creating new local environment for task default...';
const DONE = '2026-08-07 18:48:58 [INFO] tools.terminal_tool: local environment ready for task default';

const HUNG = {
  type: 'trouble',
  failure: { cause: expect.stringContaining('Git Bash'), remedy: expect.stringMatching(/update.*wsl/), details: BEGUN },
};

test.for([
  ['on Windows, a shell that does not start is named', 'win32', [BEGUN], [HUNG]],
  ['one that starts is not', 'win32', [BEGUN, DONE], []],
  ['nor is one whose Hermes has ended', 'win32', [BEGUN, null], []],
  ['nor is a container, which may take minutes', 'win32', [BEGUN.replace('local', 'docker')], []],
  ['nor is a slow shell on another system', 'darwin', [BEGUN], []],
] as const)('%s', async ([, platform, lines, told]) => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const [stdin, stdout, stderr] = [new PassThrough(), new PassThrough(), new PassThrough()];
  const exited = Promise.resolve<Exit>({ code: 0, signal: null });
  const agent = new Agent({ stdin, stdout, stderr, exited, end: async () => undefined }, vi.fn(), undefined, platform);
  const events: AgentEvent[] = [];
  agent.events.add((event) => void events.push(event));
  for (const line of lines) {
    if (line === null) {
      for (const stream of [stdout, stderr]) stream.end();
      await agent.peer.gone;
    } else {
      stderr.write(`${line}\r\n`);
      while (agent.peer.output.at(-1) !== line) await tick();
    }
  }
  vi.advanceTimersByTime(15_000);
  expect(events).toEqual([]);
  vi.runAllTimers();
  expect(events).toMatchObject(told);
});
