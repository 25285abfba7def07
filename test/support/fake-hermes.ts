// The demo's stand-in as a `hermes` program, with the faults that a test asks for in faults.json in its home.
import { runCli } from '../../src/main/demo/cli.ts';
import { extend, EXTENSION_SCRIPTS } from '../../src/main/demo/extension/index.ts';
import { NO_PROVIDER } from '../../src/main/demo/failures.ts';
import { habitsOf } from '../../src/main/demo/habits.ts';
import { Peer } from '../../src/main/demo/peer.ts';
import { StandIn } from '../../src/main/demo/stand-in.ts';
import { StateDb } from '../../src/main/demo/state-db.ts';
import {
  applyLockWait,
  byPrompt,
  type Faults,
  home,
  lacksModel,
  play,
  prepareTurn,
  readFaults,
  record,
  until,
} from './faults.ts';

const args = process.argv.slice(process.argv[2] === '-p' ? 4 : 2);
const start = readFaults();
const release = start.version ?? process.env.STAND_IN_VERSION;
const habits = habitsOf(release);

type Handler = (method: string, params: unknown, faults: Faults) => Promise<object>;

function inProcess(peer: Peer): Handler {
  const db = new StateDb(home, habits);
  const standIn = new StandIn(peer, db, release);
  const agent = process.env.STAND_IN_EXTENDED ? extend(standIn, peer, db) : standIn;
  process.stdin.on('end', () => standIn.disconnect());
  return async (method, params, faults) => {
    applyLockWait(db, faults);
    if (method === 'session/new' && lacksModel(faults))
      throw new Error(habits.isLater ? NO_PROVIDER : 'No LLM provider configured.');
    if (method === 'session/prompt') {
      const { sessionId, prompt } = params as { sessionId: string; prompt: { text?: string }[] };
      const text = prompt[0]?.text ?? '';
      const steps = byPrompt(faults.turns, text);
      if (steps) {
        return play(steps, text, standIn.session!, {
          ask: (asked) => void peer.request('session/request_permission', { sessionId, ...asked }),
          exit: (code) => process.exit(code),
        });
      }
      prepareTurn(standIn.session!, faults, text, EXTENSION_SCRIPTS);
    }
    const delaysReplay = method === 'session/load' && (faults.replay ?? 'before') !== 'before';
    const send = peer.write;
    if (delaysReplay) peer.write = () => undefined;
    const answer = agent.handle(method, params);
    peer.write = send;
    if (delaysReplay && faults.replay === 'after') setTimeout(() => standIn.session?.replay(), 5);
    return answer;
  };
}

async function serveAcp() {
  process.stdout.write(start.stdout ?? '');
  process.stderr.write(start.stderr ?? '');
  if (start.exit !== undefined) process.exit(start.exit);

  const peer = new Peer();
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

  const handle: Handler = habits.isGateway ? (await import('./gateway/viewer.ts')).viewer(peer) : inProcess(peer);
  peer.serve(async (method, params) => {
    record({ method, params });
    const faults = readFaults();
    if (faults.hold?.[method]) await until(faults.hold[method]);
    if (faults.refuse?.[method]) throw new Error(faults.refuse[method]);
    if (faults.answers?.[method]) return faults.answers[method];
    const answer = handle(method, params, faults);
    if (method !== 'initialize') return answer;
    return { ...(await answer), ...faults.greeting };
  });
}

const started = { argv: process.argv.slice(2), cwd: process.cwd(), env: process.env };
if (habits.isGateway && args[0] === 'gateway' && args[1] === 'run') {
  record({ method: 'gateway', ...started });
  (await import('./gateway/daemon.ts')).runDaemon();
} else {
  record({ method: 'start', ...started });
  await (args[0] === 'acp' ? serveAcp() : runCli(args, home, release));
}
