// Records a scenario of the Hermes that HERMES_BIN names into test/fixtures/hermes. Usage: record.ts SCENARIO
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { PassThrough } from 'node:stream';
import { AcpClient } from '../acp-client.ts';
import { releaseIn, useRealHermes } from '../real-hermes.ts';
import { type Entry, FIXTURES, RECORDED_HOME } from '../recorded-lines.ts';
import { startModel } from '../scripted-model.ts';
import { World } from '../world.ts';
import { SCENARIOS } from './scenarios.ts';

const [name = ''] = process.argv.slice(2);
const setUp = SCENARIOS[name];
if (!setUp) throw new Error(`Name one of these scenarios: ${Object.keys(SCENARIOS).join(', ')}.`);

const world = new World();
const model = await startModel();
useRealHermes(world, model.url);
// Hermes takes its PATH from a login shell. Without ripgrep on it, a search of `.` finds nothing.
world.write('.profile', `export PATH='${process.env.PATH}'\n`);
const scenario = await setUp(world);
model.scripts.steps = () => [...(scenario.calls ?? []).map((call) => ({ calls: [call] })), { text: 'That is all.' }];

const lines: string[] = [];
const startedAt = Date.now();
const note = (entry: Entry) => lines.push(JSON.stringify({ ms: Date.now() - startedAt, ...entry }));

const LEFT_OUT = new Set(['system_prompt', 'system_prompt_hash']);
const rowsOf = (table: string) =>
  world
    .query<Record<string, string | number>>(`SELECT * FROM ${table} ORDER BY rowid`)
    .map((row) =>
      Object.fromEntries(Object.entries(row).filter(([key, value]) => value !== null && !LEFT_OUT.has(key))),
    );

let lastStored = '';
function noteRows() {
  const stored = { sessions: rowsOf('sessions'), messages: rowsOf('messages') };
  if (JSON.stringify(stored) !== lastStored) note({ stored });
  lastStored = JSON.stringify(stored);
}

note({ event: 'spawn' });
const child = spawn(join(world.bin, 'hermes'), ['-p', 'default', 'acp'], {
  cwd: world.project,
  env: { HOME: world.home, HERMES_HOME: world.hermesHome, TMPDIR: world.home, PATH: process.env.PATH },
});
const exited = once(child, 'exit');
const [stdin, stdout] = [new PassThrough(), new PassThrough()];
createInterface({ input: stdin }).on('line', (line) => {
  note({ client: JSON.parse(line) });
  child.stdin.write(`${line}\n`);
});
createInterface({ input: child.stdout }).on('line', (line) => {
  if (!line.startsWith('{')) return void note({ stdoutNoise: line });
  const agent = JSON.parse(line);
  // The answer to `initialize` comes before there is a database.
  if (agent.id !== undefined && !agent.result?.agentInfo) noteRows();
  note({ agent });
  stdout.write(`${line}\n`);
});
createInterface({ input: child.stderr }).on('line', (line) => {
  if (/\[(?:WARNING|ERROR)\]/.test(line)) note({ stderr: line });
});

const client = new AcpClient(world, { stdin, stdout, kill: () => (child.kill('SIGKILL'), exited) });
await client.open();
await client.prompt(scenario.prompt);
await client.kill();
note({ event: 'exit' });

const checkout = join(realpathSync(process.env.HERMES_BIN!), '../../..');
const text = `${lines.join('\n')}\n`
  .replaceAll(checkout, `${RECORDED_HOME}/.hermes/hermes-agent`)
  .replaceAll(world.home, RECORDED_HOME);
writeFileSync(join(FIXTURES, releaseIn(world), `${name}.jsonl`), text);
scenario.tearDown?.();
model.stop();
world.remove();
