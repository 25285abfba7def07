import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { startModel, useRealHermes } from '../hermes/real.ts';
import { launchEnvironment, test } from '../support/app.ts';
import type { World } from '../support/world.ts';
import { firstTokenInNewChat, medians, report } from './measure.ts';

async function bareFirstToken(world: World) {
  const agent = spawn(join(world.bin, 'hermes'), ['acp'], {
    cwd: world.project,
    env: launchEnvironment(world),
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  const lines = createInterface({ input: agent.stdout })[Symbol.asyncIterator]();
  const ask = async (method: string, params: object, until = '"result"') => {
    agent.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: method, method, params })}\n`);
    for (;;) {
      const { value } = await lines.next();
      if (value.includes(until)) return JSON.parse(value).result;
    }
  };
  await ask('initialize', { protocolVersion: 1 });
  const { sessionId } = await ask('session/new', { cwd: world.project, mcpServers: [] });
  await sleep(1000);
  const start = performance.now();
  await ask('session/prompt', { sessionId, prompt: [{ type: 'text', text: 'Hello' }] }, 'agent_message_chunk');
  agent.kill('SIGKILL');
  return performance.now() - start;
}

test('Enter to the first token', async ({ world, launch }) => {
  test.skip(!process.env.HERMES_BIN, 'This row needs a real Hermes: set HERMES_BIN.');
  const model = await startModel();
  useRealHermes(world, model.url);
  const app = await launch();
  await app.ask('Warm up');
  const found = await medians(async () => {
    await sleep(5000);
    const bare = await bareFirstToken(world);
    const ours = await firstTokenInNewChat(app);
    return { bare, ours };
  });
  model.stop();
  report('Enter to first token in a new chat', found.ours, 'ms', 1.1, found.bare);
});
