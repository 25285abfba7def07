import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';

/** What the folder's name adds to that of the database. */
export const JOURNALS_SUFFIX = '-turns';

/**
 * The files that take a running turn's events. SQLite writes at least two whole pages for each commit, however little
 * it holds, and a file grows by just the bytes that are appended.
 */
export class Journals {
  readonly #folder: string;

  constructor(databasePath: string) {
    this.#folder = databasePath + JOURNALS_SUFFIX;
  }

  /** An entry starts its own line, so one that a full disk or a crash cut short cannot spoil the next. */
  append(name: string, entry: unknown[], flush: boolean): void {
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    appendFileSync(join(this.#folder, name), `\n${JSON.stringify(entry)}`, { mode: 0o600, flush });
  }

  /** The entries that were written whole. A journal has no file until its first; one that is out of reach throws. */
  read(name: string): unknown[] {
    const path = join(this.#folder, name);
    return statSync(path, { throwIfNoEntry: false }) ? readFileSync(path, 'utf8').split('\n').flatMap(parseEntry) : [];
  }

  /**
   * Tries every file before it throws for one. `inUse` is asked after the listing, so that it also knows of a journal
   * that another process has just begun.
   */
  removeUnused(inUse: () => string[]): void {
    const names = existsSync(this.#folder) ? readdirSync(this.#folder) : [];
    const errors: unknown[] = [];
    for (const name of new Set(names).difference(new Set(inUse()))) {
      try {
        rmSync(join(this.#folder, name), { force: true });
      } catch (error) {
        errors.push(error);
      }
    }
    if (errors.length > 0) throw errors[0];
  }
}

/** No part of a JSON array is JSON itself. */
function parseEntry(line: string): unknown[] {
  try {
    return [JSON.parse(line)];
  } catch {
    return [];
  }
}
