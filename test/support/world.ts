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
import Sqlite from 'better-sqlite3';
import { StateDb, type StoredMessage } from '../../src/main/demo/state-db.ts';
import type { Faults } from './fake-hermes.ts';
import { ModelLog } from './model-log.ts';

export const ROOT = join(import.meta.dirname, '../..');

export interface Received {
  pid: number;
  method: string;
  params: { prompt: { type: string; text?: string; data?: string }[] } & Record<string, unknown>;
  argv: string[];
  cwd: string;
  env: Record<string, string>;
}

export interface StoredRow {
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

  installHermes(path: string, before = '') {
    return this.program(
      path,
      `${before}\nELECTRON_RUN_AS_NODE=1 exec '${process.execPath}' '${join(ROOT, 'test/support/fake-hermes.ts')}' "$@"`,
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

  /** The agents that are running. */
  agents() {
    return this.received('start').filter(({ argv, pid }) => argv.includes('acp') && isAlive(pid));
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
    return (this.#db ??= new StateDb(this.hermesHome));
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
    this.#db?.sqlite.close();
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }
}

export function exchanges(count: number, reply = (index: number) => `Answer ${index}`) {
  return Array.from({ length: count }, (_, index) => [`Question ${index}`, reply(index)]).flat();
}
