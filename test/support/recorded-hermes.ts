// A recording as a `hermes acp` program. Usage: recorded-hermes.ts RECORDING HOME [Hermes's arguments]
import { appendFileSync, existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import Sqlite from 'better-sqlite3';
import { type Frame, readRecording, type Tables } from './recorded-lines.ts';

/** Shared by the processes of one replay. */
interface Progress {
  /** The index of the first entry not yet played. */
  next: number;
  /** Each recorded time, and the time at which the replay first stored it. */
  times: Record<string, number>;
}

const [name = '', home = '', ...args] = process.argv.slice(2);
if (args.at(-1) !== 'acp') throw new Error(`A recording has no \`hermes ${args.join(' ')}\`.`);

const hermesHome = process.env.HERMES_HOME!;
const progressPath = join(hermesHome, 'replay.json');
const entries = readRecording(name, home);
/** From the recorded client's request ids to the live one's. */
const ids = new Map<unknown, unknown>();

const send = (frame: object) => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...frame })}\n`);
const record = (entry: object) =>
  appendFileSync(join(hermesHome, 'received.jsonl'), `${JSON.stringify({ pid: process.pid, ...entry })}\n`);

function describe({ method = 'an answer', params }: Frame) {
  return params?.prompt ? `${method} ${JSON.stringify(params.prompt[0]?.text)}` : method;
}

/** Times move to the present, as a client may compare them with its own. Those that were equal stay equal. */
function store({ sessions, messages }: Tables, { times }: Progress) {
  const sqlite = new Sqlite(join(hermesHome, 'state.db'));
  const present = (recorded: string | number) =>
    (times[recorded] ??= Math.max(Date.now() / 1000, ...Object.values(times).map((time) => time + 1e-6)));
  sqlite.transaction(() => {
    sqlite.exec('DELETE FROM messages; DELETE FROM sessions');
    for (const [table, rows] of Object.entries({ sessions, messages })) {
      for (const row of rows) {
        const columns = Object.keys(row);
        const values = Object.entries(row).map(([column, value]) =>
          /^timestamp$|_at$/.test(column) ? present(value) : value,
        );
        sqlite
          .prepare(`INSERT INTO ${table} (${columns.join()}) VALUES (${columns.map(() => '?').join()})`)
          .run(values);
      }
    }
  })();
  sqlite.close();
}

/** If the frame is the one that the recorded client sent next, plays all that Hermes did until the one after it. */
function play(frame: Frame) {
  const progress: Progress = existsSync(progressPath)
    ? JSON.parse(readFileSync(progressPath, 'utf8'))
    : { next: 0, times: {} };
  const at = entries.findIndex(
    ({ client }, index) => index >= progress.next && client && client.method !== 'initialize',
  );
  const due = entries[at]?.client;
  if (!due || describe(due) !== describe(frame)) {
    const details = `The recording ${due ? `goes on with ${describe(due)}` : 'is over'}, and got ${describe(frame)}.`;
    console.error(details);
    if (frame.method && frame.id !== undefined)
      send({ id: frame.id, error: { code: -32603, message: 'Internal error', data: { details } } });
    return;
  }
  if (due.method) ids.set(due.id, frame.id);
  const end = entries.findIndex(({ client, event }, index) => index > at && (client ?? event));
  // Replaced in one step, since the client may kill this process at any moment.
  const saveProgress = () => {
    writeFileSync(`${progressPath}.new`, JSON.stringify({ ...progress, next: end }));
    renameSync(`${progressPath}.new`, progressPath);
  };
  saveProgress();
  for (const { agent, stderr, stored } of entries.slice(at + 1, end)) {
    if (stored) {
      store(stored, progress);
      saveProgress();
    }
    if (stderr !== undefined) console.error(stderr);
    if (agent) send(agent.method ? agent : { ...agent, id: ids.get(agent.id) });
  }
}

record({ method: 'start', argv: args });
createInterface({ input: process.stdin }).on('line', (line) => {
  const frame: Frame = JSON.parse(line);
  const { id, method, params } = frame;
  record({ method: method ?? 'answer', params });
  // These take nothing from the recording, so that a client may start a spare agent.
  if (method === 'initialize') send({ ...entries.find(({ agent }) => agent)?.agent, id });
  else if (method === 'authenticate') send({ id, result: {} });
  else if (method === 'ping') send({ id, error: { code: -32601, message: 'Method not found' } });
  else play(frame);
});
