import { closeSync, existsSync, mkdirSync, openSync, renameSync } from 'node:fs';
import { dirname } from 'node:path';
import Sqlite from 'better-sqlite3';
import { z } from 'zod';
import { type Failure, FailureError, messageOf } from '#shared/failure';
import { Journals, JOURNALS_SUFFIX } from './journals';
import { MIGRATIONS } from './migrations';

type Value = string | number | null;

/** Checked at every launch. The turns are not: they grow without bound, and a launch does not need them. */
const VITAL_TABLES = ['kept_values', 'chats', 'drafts', 'outbox'];

/** This name is among the kept values for as long as nothing has been erased since the file was last rebuilt. */
const REBUILT = 'rebuilt';

/** Our own SQLite file, with the journals of its running turns. Every error comes out as a `store` failure. */
export class Database {
  /** Says so if a damaged file was set aside to make way for this one. */
  readonly warning: Failure | null = null;
  readonly #sqlite: Sqlite.Database;
  readonly #statements = new Map<string, Sqlite.Statement<Value[]>>();
  readonly #journals: Journals;

  constructor(
    readonly path: string,
    migrations: readonly string[] = MIGRATIONS,
  ) {
    this.#journals = new Journals(path);
    try {
      this.#sqlite = open(path, migrations);
    } catch (error) {
      if (!isDamage(error)) throw storeFailure(path, error);
      this.warning = setAside(path, error);
      this.#sqlite = this.#guard(() => open(path, migrations));
    }
  }

  run(sql: string, ...values: Value[]): void {
    this.#guard(() => this.#prepare(sql).run(...values));
  }

  all<Shape>(row: z.ZodType<Shape>, sql: string, ...values: Value[]): Shape[] {
    return this.#guard(() =>
      this.#prepare(sql)
        .all(...values)
        .map((found) => row.parse(found)),
    );
  }

  transaction(work: () => void): void {
    this.#guard(this.#sqlite.transaction(work));
  }

  /** Like `transaction`, and on the disk itself when it returns, so that it outlasts a power cut as well as a crash. */
  syncedTransaction(work: () => void): void {
    this.#sqlite.pragma('synchronous = FULL');
    try {
      this.transaction(work);
    } finally {
      this.#sqlite.pragma('synchronous = NORMAL');
    }
  }

  appendToJournal(name: string, entry: unknown[]): void {
    this.#guard(() => this.#journals.append(name, entry, false));
  }

  /** The journal is on the disk itself when this returns. */
  syncJournal(name: string): void {
    this.#guard(() => this.#journals.append(name, [], true));
  }

  readJournal<Item>(item: z.ZodType<Item>, name: string): Item[] {
    return this.#guard(() => z.array(z.array(item)).parse(this.#journals.read(name)).flat());
  }

  /**
   * Removes the journals that no row names. The removal of such a row must have been synced, so a file that stays, as
   * while Windows lets another program hold it, must not fail that work. It is left for the next sweep, and this gives why.
   */
  sweepJournals(): FailureError | null {
    const sql = 'SELECT journal FROM turn_events WHERE journal IS NOT NULL';
    const inUse = (): string[] => this.all(z.object({ journal: z.string() }), sql).map(({ journal }) => journal);
    try {
      this.#journals.removeUnused(inUse);
      return null;
    } catch (error) {
      return storeFailure(this.path, error);
    }
  }

  /**
   * A transaction for what the user deletes, which must also leave the disk. SQLite zeroes the rows at once, and the
   * log with their older versions is emptied. It can still miss a copy in a page's spare room, so the file is also
   * marked for `rebuildIfErased`.
   */
  erase(work: () => void): void {
    this.syncedTransaction(() => {
      work();
      this.run('DELETE FROM kept_values WHERE name = ?', REBUILT);
    });
    this.#guard(() => this.#sqlite.pragma('wal_checkpoint(TRUNCATE)'));
    this.sweepJournals();
  }

  /** Writes the file anew from its live rows alone. That takes as long as the file is large, so it is left for quitting. */
  rebuildIfErased(): void {
    const journalLeft = this.sweepJournals();
    if (this.all(z.unknown(), 'SELECT 1 FROM kept_values WHERE name = ?', REBUILT).length === 0) {
      this.run('VACUUM');
      this.run("INSERT INTO kept_values VALUES (?, 'true')", REBUILT);
    }
    if (journalLeft) throw journalLeft;
  }

  close(): void {
    this.#sqlite.close();
  }

  #prepare(sql: string): Sqlite.Statement<Value[]> {
    const statement = this.#statements.get(sql) ?? this.#sqlite.prepare<Value[]>(sql);
    this.#statements.set(sql, statement);
    return statement;
  }

  #guard<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      throw storeFailure(this.path, error);
    }
  }
}

function open(path: string, migrations: readonly string[]): Sqlite.Database {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  // SQLite gives its journal files the mode of the main one.
  closeSync(openSync(path, 'a', 0o600));
  const sqlite = new Sqlite(path);
  try {
    const version = Number(sqlite.pragma('user_version', { simple: true }));
    if (version > migrations.length) throw newerFile(path, version, migrations.length);
    if (version > 0) checkVitalTables(sqlite);
    sqlite.pragma('journal_mode = WAL');
    sqlite.pragma('synchronous = NORMAL');
    sqlite.pragma('secure_delete = ON');
    if (version < migrations.length) {
      sqlite.transaction(() => {
        for (const step of migrations.slice(version)) sqlite.exec(step);
        sqlite.pragma(`user_version = ${migrations.length}`);
      })();
    }
    return sqlite;
  } catch (error) {
    sqlite.close();
    throw error;
  }
}

function checkVitalTables(sqlite: Sqlite.Database): void {
  for (const table of VITAL_TABLES) {
    const verdict = String(sqlite.pragma(`quick_check(${table})`, { simple: true }));
    if (verdict !== 'ok') throw new Sqlite.SqliteError(verdict, 'SQLITE_CORRUPT');
  }
}

function isDamage(error: unknown): boolean {
  return error instanceof Sqlite.SqliteError && /^SQLITE_(CORRUPT|NOTADB)/.test(error.code);
}

function setAside(path: string, error: unknown): Failure {
  const aside = `${path}.damaged-${Date.now()}`;
  for (const suffix of ['', '-wal', '-shm', JOURNALS_SUFFIX]) {
    if (existsSync(path + suffix)) renameSync(path + suffix, aside + suffix);
  }
  return {
    kind: 'store',
    cause: "Petasos's own data file was damaged, so it was set aside and a new one begun.",
    remedy: 'Your chats are safe with Hermes. Settings, drafts and timings start afresh.',
    details: `${messageOf(error)}\nThe old file: ${aside}`,
  };
}

function newerFile(path: string, version: number, known: number): FailureError {
  return new FailureError({
    kind: 'store',
    cause: "Petasos's data file was written by a newer version of Petasos.",
    remedy: 'Update Petasos, or start it with another --user-data-dir. The file has not been touched.',
    details: `${path}\nIts format is version ${version}; this release reads up to ${known}.`,
  });
}

/** For something stored that is not in the form that this release knows. */
export function unreadableValue(what: string, details: string): Failure {
  return {
    kind: 'store',
    cause: `Petasos cannot read ${what} in its data file, and will not overwrite what is there.`,
    remedy: 'Update Petasos, or start it with another --user-data-dir.',
    details,
  };
}

function storeFailure(path: string, error: unknown): FailureError {
  if (error instanceof FailureError) return error;
  if (error instanceof z.ZodError || error instanceof SyntaxError)
    return new FailureError(unreadableValue('part of a chat', `${path}\n${error.message}`));
  return new FailureError({
    kind: 'store',
    cause: `Petasos could not use its data file: ${messageOf(error)}.`,
    remedy: isDamage(error)
      ? 'Quit Petasos and move the file away; a new one will be made.'
      : 'Check that the disk has room and that you may write to the file.',
    details: path,
  });
}
