// Node runs this file as it is in tests, so it imports no other module of ours but for types.
import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parentPort } from 'node:worker_threads';
import type { Statement as Prepared } from 'better-sqlite3';
import type { Row, SqlValue, Statement } from '../host';

export interface QueryRequest {
  database: string;
  statements: Statement[];
  /** Whether the file stays open for the next query. */
  keepOpen: boolean;
}

export type QueryAnswer = { rows: Row[][] } | { code: string; message: string };

const { default: Sqlite } = await import('better-sqlite3');

/** As long as Hermes holds a lock for an ordinary write, many times over. */
const BUSY_MS = 3000;

/** The system keeps the file's pages too, so SQLite's default of 16 MiB would hold them twice. */
const CACHE_KIB = 1024;

/** Compiling the read of a chat's page takes longer than running it. */
const KEPT_STATEMENTS = 32;

let held: { identity: string; sqlite: InstanceType<typeof Sqlite> } | null = null;

/** By their text, least recently used first. */
const prepared = new Map<string, Prepared<unknown[], Row>>();

function connect(path: string): InstanceType<typeof Sqlite> {
  const { ino, size, mtimeMs } = statSync(path);
  accessSync(path, constants.R_OK);
  const frozen = isFrozen(path);
  const identity = frozen ? `${path} ${ino} ${size} ${mtimeMs}` : `${path} ${ino}`;
  if (held?.identity === identity) return held.sqlite;
  disconnect();
  const name = frozen ? `${pathToFileURL(path).href}?immutable=1` : path;
  held = { identity, sqlite: new Sqlite(name, { readonly: true, fileMustExist: true, timeout: BUSY_MS }) };
  held.sqlite.pragma(`cache_size = -${CACHE_KIB}`);
  return held.sqlite;
}

function prepare(sqlite: InstanceType<typeof Sqlite>, sql: string): Prepared<unknown[], Row> {
  const statement = prepared.get(sql) ?? sqlite.prepare<unknown[], Row>(sql);
  prepared.delete(sql);
  prepared.set(sql, statement);
  for (const oldest of prepared.keys()) if (prepared.size > KEPT_STATEMENTS) prepared.delete(oldest);
  return statement;
}

/**
 * SQLite cannot read a WAL database without making its side files, and in a read-only folder it cannot make them.
 * With no -wal or journal file there, nothing has the database open, so for that moment it may be read as immutable.
 */
function isFrozen(path: string): boolean {
  if (existsSync(`${path}-wal`) || existsSync(`${path}-journal`)) return false;
  try {
    accessSync(dirname(path), constants.W_OK);
    return false;
  } catch {
    return true;
  }
}

function disconnect(): void {
  held?.sqlite.close();
  held = null;
  prepared.clear();
}

function bound(value: SqlValue): SqlValue | bigint {
  return typeof value === 'number' && Number.isSafeInteger(value) ? BigInt(value) : value;
}

function answer({ database, statements, keepOpen }: QueryRequest): QueryAnswer {
  try {
    const sqlite = connect(database);
    const read = (): Row[][] =>
      statements.map(({ sql, params = [] }) => prepare(sqlite, sql).all(...params.map(bound)));
    const rows = sqlite.transaction(read)();
    if (!keepOpen) disconnect();
    return { rows };
  } catch (error) {
    disconnect();
    const code = error instanceof Error && 'code' in error ? String(error.code) : 'SQLITE_ERROR';
    return { code, message: error instanceof Error ? error.message : String(error) };
  }
}

parentPort?.on('message', (request: QueryRequest) => parentPort?.postMessage(answer(request)));
parentPort?.postMessage('ready');
