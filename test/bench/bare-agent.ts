import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { launchEnvironment } from '../support/app.ts';
import type { World } from '../support/world.ts';

interface Options {
  folder: string;
  text: string;
  /** The session to load. Without it, a new one is opened. */
  sessionId?: string;
  /** Between opening the session and the prompt. */
  pauseMs?: number;
}

/** One turn on plain `hermes acp`, by the least script that speaks ACP. Gives the time from the prompt to its first token. */
export async function bareTurn(world: World, { folder, text, sessionId, pauseMs = 0 }: Options) {
  const agent = spawn(join(world.bin, 'hermes'), ['acp'], {
    cwd: folder,
    env: launchEnvironment(world),
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  const lines = createInterface({ input: agent.stdout })[Symbol.asyncIterator]();
  const until = async (words: string) => {
    for (;;) {
      const { value, done } = await lines.next();
      if (done) throw new Error(`Hermes ended before it sent ${words}.`);
      if (value.includes(words)) return JSON.parse(value).result;
    }
  };
  const ask = (method: string, params: object, awaited = '"result"') => {
    agent.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: method, method, params })}\n`);
    return until(awaited);
  };
  await ask('initialize', { protocolVersion: 1 });
  const opened = await ask(sessionId ? 'session/load' : 'session/new', { sessionId, cwd: folder, mcpServers: [] });
  const id: string = sessionId ?? opened.sessionId;
  await sleep(pauseMs);
  const start = performance.now();
  await ask('session/prompt', { sessionId: id, prompt: [{ type: 'text', text }] }, 'agent_message_chunk');
  const ms = performance.now() - start;
  await until('"end_turn"');
  agent.kill('SIGKILL');
  await once(agent, 'exit');
  return ms;
}
