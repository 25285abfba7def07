// The demo's stand-in as a `hermes` program, with the faults that a test asks for in faults.json in its home.
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { runCli } from '../../src/main/demo/cli.ts';
import { Peer } from '../../src/main/demo/peer.ts';
import { scriptFor, type ScriptedReply } from '../../src/main/demo/scripts.ts';
import { StandIn } from '../../src/main/demo/stand-in.ts';
import { StateDb, type StoredMessage } from '../../src/main/demo/state-db.ts';
import { ModelLog } from './model-log.ts';

/** `until` waits for the test to release that name, which keeps timing out of the tests. */
export type Step =
  | { say: string }
  | { update: object }
  | { ask: object }
  | { until: string }
  | { store: object }
  | { answer: object }
  | { exit: number };

export interface Faults {
  /** The release whose habits it has. It counts from the next start of an agent. */
  version?: string;
  greeting?: object;
  /** Printed at the start. */
  stdout?: string;
  stderr?: string;
  exit?: number;
  /** By method: the name to wait for, the answer to give instead, or the reason to refuse with. */
  hold?: Record<string, string>;
  answers?: Record<string, object>;
  refuse?: Record<string, string>;
  replay?: 'before' | 'after' | 'none';
  noise?: boolean;
  permissionMs?: number;
  /** How long a write waits for a locked state.db before it is given up. */
  lockWaitMs?: number;
  /** By prompt: what the model says, or exactly what goes over the wire. */
  replies?: Record<string, ScriptedReply[]>;
  turns?: Record<string, Step[]>;
  /** Opens no session until config.yaml names a provider. */
  needsModel?: boolean;
}

const home = process.env.HERMES_HOME!;
const args = process.argv.slice(4);
const readFaults = (): Faults =>
  existsSync(join(home, 'faults.json')) ? JSON.parse(readFileSync(join(home, 'faults.json'), 'utf8')) : {};
const record = (entry: object) =>
  appendFileSync(join(home, 'received.jsonl'), `${JSON.stringify({ pid: process.pid, ...entry })}\n`);
const configPath = join(home, 'config.yaml');
const configText = () => (existsSync(configPath) ? readFileSync(configPath, 'utf8') : '');

async function until(name: string) {
  while (!existsSync(join(home, `release-${name}`))) await sleep(20);
}

async function play(steps: Step[], standIn: StandIn, peer: Peer) {
  const session = standIn.session!;
  const { promise, resolve } = Promise.withResolvers<object>();
  session.conversation.beginTurn();
  void (async () => {
    for (const step of steps) {
      if ('say' in step) session.say(step.say);
      if ('update' in step) session.update(step.update);
      if ('ask' in step) void peer.request('session/request_permission', { sessionId: session.id, ...step.ask });
      if ('until' in step) await until(step.until);
      if ('store' in step) {
        session.conversation.add({ role: 'assistant', content: '', ...step.store });
        session.conversation.flush();
      }
      if ('answer' in step) resolve(step.answer);
      if ('exit' in step) process.exit(step.exit);
    }
    resolve({
      stopReason: 'end_turn',
      usage: { inputTokens: 0, outputTokens: 0, totalTokens: (session.agent.tokens += 100) },
    });
  })();
  return promise;
}

function serveAcp() {
  const start = readFaults();
  process.stdout.write(start.stdout ?? '');
  process.stderr.write(start.stderr ?? '');
  if (start.exit !== undefined) process.exit(start.exit);

  const db = new StateDb(home);
  const peer = new Peer();
  const standIn = new StandIn(peer, db, start.version ?? process.env.STAND_IN_VERSION);
  const { write } = peer;
  if (start.noise) {
    peer.write = (line) => {
      write('Welcome to the shell\n\u001b[31mred\u001b[0m\n"a bare string"\n');
      for (const byte of Buffer.from(line)) process.stdout.write(Buffer.of(byte));
    };
  }
  const request = peer.request.bind(peer);
  peer.request = (method, params) =>
    request(method, params).then((result) => (record({ method: 'answer', params: result }), result));

  peer.serve(async (method, params) => {
    record({ method, params });
    const faults = readFaults();
    if (faults.lockWaitMs !== undefined) db.sqlite.pragma(`busy_timeout = ${faults.lockWaitMs}`);
    if (faults.hold?.[method]) await until(faults.hold[method]);
    if (faults.refuse?.[method]) throw new Error(faults.refuse[method]);
    if (faults.answers?.[method]) return faults.answers[method];
    if (method === 'session/new' && faults.needsModel && !configText().includes('provider'))
      throw new Error('No LLM provider configured.');
    if (method === 'session/prompt') {
      const text = (params as { prompt: { text?: string }[] }).prompt[0]?.text ?? '';
      const pick = <Value>(table?: Record<string, Value>) =>
        Object.entries(table ?? {}).find(([start]) => text.startsWith(start))?.[1];
      const steps = pick(faults.turns);
      if (steps) return play(steps, standIn, peer);
      Object.assign(standIn.session!, {
        permissionMs: faults.permissionMs ?? 60_000,
        onModelCall: (model: string, messages: StoredMessage[]) => new ModelLog(home).record(model, messages),
        script: (words: string) => pick(faults.replies) ?? scriptFor(words),
      });
    }
    const delaysReplay = method === 'session/load' && (faults.replay ?? 'before') !== 'before';
    const send = peer.write;
    if (delaysReplay) peer.write = () => undefined;
    const answer = standIn.handle(method, params);
    peer.write = send;
    if (delaysReplay && faults.replay === 'after') setTimeout(() => standIn.session?.replay(), 5);
    if (method !== 'initialize') return answer;
    return { ...(await answer), ...faults.greeting };
  });
}

record({ method: 'start', argv: process.argv.slice(2), cwd: process.cwd(), env: process.env });
if (args[0] === 'acp') serveAcp();
else await runCli(args, home);
