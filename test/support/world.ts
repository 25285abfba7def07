import {
  chmodSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { habitsOf } from '../../src/main/demo/habits.ts';
import { StateDb, type StoredMessage } from '../../src/main/demo/state-db.ts';
import type { Faults } from './faults.ts';
import { ModelLog } from './model-log.ts';

export const ROOT = join(import.meta.dirname, '../..');

export type StandInRelease = '0.18.2' | '0.19.0' | '0.20.0' | 'later' | 'gateway';

export interface Received {
  pid: number;
  method: string;
  params: { prompt: { type: string; text?: string; data?: string }[] } & Record<string, unknown>;
  argv: string[];
  cwd: string;
  env: Record<string, string>;
}

interface StoredRow {
  id: number;
  role: string;
  content: string | null;
  finish_reason: string | null;
  timestamp: number;
}

export function isAlive(pid: number) {
  try {
    process.kill(pid, 0);
    return !existsSync('/proc') || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

/** A home folder of its own, with a project and a `hermes` that is the stand-in. */
export class World {
  readonly home = realpathSync(mkdtempSync(join(tmpdir(), 'petasos-')));
  readonly project = join(this.home, 'project');
  readonly bin = join(this.home, 'bin');
  hermesHome = join(this.home, '.hermes');
  /** STAND_IN=gateway runs a whole suite on that release, except for the tests that pick their own. */
  #release = process.env.STAND_IN;
  #db: StateDb | null = null;

  constructor() {
    mkdirSync(this.hermesHome);
    this.write('project/notes.txt', 'alpha\nbeta\ngamma\n');
    this.installHermes('bin/hermes');
  }

  write(path: string, content: string | Uint8Array) {
    const file = join(this.home, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content);
    return file;
  }

  read(path: string) {
    return readFileSync(join(this.home, path), 'utf8');
  }

  program(path: string, script: string) {
    const file = this.write(path, `#!/bin/sh\n${script}\n`);
    chmodSync(file, 0o755);
    return file;
  }

  /** Makes the stand-in that release from its next start on, here or as a server. `db` and `seed` get its schema. */
  use(release: StandInRelease) {
    this.#release = release;
    this.#db?.sqlite.close();
    this.#db = null;
    this.installHermes('bin/hermes');
  }

  /** Gives the stand-in a venv, whose Python acts out the extension. `before` is shell that runs in that Python first. */
  extend(before = '') {
    this.write('venv/pyvenv.cfg', '');
    // The four words are Python's flags and our script.
    this.installHermes('venv/bin/python', `${before}\nexport STAND_IN_EXTENDED=1\nshift 4`);
    this.program('bin/hermes', `exec ${this.installHermes('venv/bin/hermes')} "$@"`);
  }

  /** The release is in the program and not in faults.json, which a test may write anew. */
  installHermes(path: string, before = '') {
    const release = this.#release ? `export STAND_IN_VERSION=${this.#release}\n` : '';
    return this.program(
      path,
      `${release}export STAND_IN_WRITES_IN='${this.home}'\n${before}\nELECTRON_RUN_AS_NODE=1 exec '${process.execPath}' '${join(ROOT, 'test/support/fake-hermes.ts')}' "$@"`,
    );
  }

  faults(faults: Faults) {
    writeFileSync(join(this.hermesHome, 'faults.json'), JSON.stringify(faults));
  }

  release(name: string) {
    writeFileSync(join(this.hermesHome, `release-${name}`), '');
  }

  received(method: string): Received[] {
    const path = join(this.hermesHome, 'received.jsonl');
    const lines = existsSync(path) ? readFileSync(path, 'utf8').split('\n').slice(0, -1) : [];
    return lines.map((line) => JSON.parse(line)).filter((entry) => entry.method === method);
  }

  prompts() {
    return this.received('session/prompt').map(({ params }) => params.prompt[0]?.text);
  }

  /** What reached the model, under the stand-in or a real Hermes. */
  get model() {
    return new ModelLog(this.hermesHome);
  }

  /** The agents that are running. Under a gateway they are its viewers. */
  agents() {
    return this.received('start').filter(({ argv, pid }) => argv.includes('acp') && isAlive(pid));
  }

  /** The gateway's daemon, if one runs. A test may write a gateway.pid of its own, which names no daemon of ours. */
  gatewayPid() {
    const path = join(this.hermesHome, 'gateway.pid');
    const named = existsSync(path) ? /"pid":(\d+)/.exec(readFileSync(path, 'utf8'))?.[1] : undefined;
    return this.received('gateway').find(({ pid }) => pid === Number(named) && isAlive(pid))?.pid;
  }

  /** Kills the daemon as a crash would, and waits until it is gone. */
  async killGateway() {
    const pid = this.gatewayPid();
    if (pid === undefined) throw new Error('No gateway runs in this world.');
    process.kill(pid, 'SIGKILL');
    while (isAlive(pid)) await sleep(10);
  }

  /** The prompts that a gateway has accepted, oldest first. */
  admissions() {
    return this.query<{ id: string; text: string; status: string; outcome: string | null }>(
      "SELECT admission_id AS id, payload_json ->> 'text' AS text, status, outcome FROM session_admissions ORDER BY seq",
    );
  }

  /** Reads state.db without changing it, so that it is safe under a real Hermes too. */
  query<Row>(sql: string, ...params: unknown[]) {
    const sqlite = new Sqlite(join(this.hermesHome, 'state.db'), { readonly: true });
    try {
      return sqlite.prepare<unknown[], Row>(sql).all(...params);
    } finally {
      sqlite.close();
    }
  }

  rows(sessionId: string) {
    const columns = 'id, role, content, finish_reason, timestamp';
    return this.query<StoredRow>(
      `SELECT ${columns} FROM messages WHERE session_id = ? AND active ORDER BY id`,
      sessionId,
    );
  }

  /** Holds the write lock of state.db until the returned function is called. */
  lockStateDb() {
    const sqlite = new Sqlite(join(this.hermesHome, 'state.db'), { fileMustExist: true });
    sqlite.exec('BEGIN IMMEDIATE');
    return () => void sqlite.close();
  }

  /** Only for the stand-in: opening it creates the stand-in's tables. */
  get db() {
    return (this.#db ??= new StateDb(this.hermesHome, habitsOf(this.#release)));
  }

  /** A stored chat. Plain strings alternate between the user and Hermes. */
  seed(
    id: string,
    messages: (string | StoredMessage)[],
    { source = 'acp', title = '', folder = '', at = Date.now() / 1000 - 60 } = {},
  ) {
    this.db.sqlite.transaction(() => {
      this.db.create(id, folder || this.project, source, at);
      if (title) this.db.rename(id, title);
      messages.forEach((message, index) => {
        const row =
          typeof message === 'string' ? { role: index % 2 ? 'assistant' : 'user', content: message } : message;
        this.db.append(id, { timestamp: at + index / 1000, ...row });
      });
    })();
  }

  /** A chat that was compacted into a new session after each list of messages but the last. */
  seedChain(id: string, links: string[][], title: string) {
    const { sqlite } = this.db;
    const ids = links.map((_, index) => (index === 0 ? id : `${id}-${index}`));
    links.forEach((messages, index) => {
      const at = Date.now() / 1000 - 600 + index * 10;
      this.seed(ids[index]!, messages, { title: index === 0 ? title : '', at });
      if (index === 0) return;
      sqlite.prepare('UPDATE sessions SET parent_session_id = ? WHERE id = ?').run(ids[index - 1], ids[index]);
      sqlite
        .prepare("UPDATE sessions SET end_reason = 'compression', ended_at = ? WHERE id = ?")
        .run(at, ids[index - 1]);
    });
  }

  remove() {
    const gateway = this.gatewayPid();
    if (gateway !== undefined) process.kill(gateway, 'SIGKILL');
    this.#db?.sqlite.close();
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }
}

export function exchanges(count: number, reply = (index: number) => `Answer ${index}`) {
  return Array.from({ length: count }, (_, index) => [`Question ${index}`, reply(index)]).flat();
}
