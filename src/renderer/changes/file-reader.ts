import pLimit from 'p-limit';
import { createStore } from 'zustand';
import type { FileContents, ListedFile } from '#shared/changes';
import { toFailure } from '#shared/failure';
import { Comparison } from './comparison';
import type { Reading } from './rows';

const READS_AT_ONCE = 4;

/** By a file's key. A reading of an earlier version stays until the next has come, so that its rows hold their place. */
export type Readings = ReadonlyMap<string, { version: string; reading: Reading }>;

/** Reads the files that are near the view, a few at a time, and each version once. */
export class FileReader {
  readonly readings = createStore<Readings>(() => new Map());
  readonly #limit = pLimit(READS_AT_ONCE);
  readonly #reading = new Set<string>();
  #wanted: ListedFile[] = [];

  constructor(private readonly read: (key: string) => Promise<FileContents>) {}

  /** Replaces what was wanted before, so a file that was scrolled past is never read. The first are read first. */
  want(files: ListedFile[]): void {
    this.#wanted = files;
    this.#limit.clearQueue();
    for (const file of files) if (this.#lacks(file)) void this.#limit(() => this.#read(file));
  }

  retry(key: string): void {
    this.readings.setState((readings) => new Map([...readings].filter(([other]) => other !== key)), true);
    this.want(this.#wanted);
  }

  #lacks({ key, version }: ListedFile): boolean {
    return !this.#reading.has(key) && this.readings.getState().get(key)?.version !== version;
  }

  async #read(file: ListedFile): Promise<void> {
    if (!this.#lacks(file)) return;
    const { key, version } = file;
    this.#reading.add(key);
    const reading = await this.read(key).then(
      (contents): Reading =>
        contents.type === 'text' ? { type: 'text', comparison: new Comparison(contents) } : contents,
      (error: unknown): Reading => ({ type: 'failed', failure: toFailure(error) }),
    );
    this.#reading.delete(key);
    this.readings.setState((readings) => new Map(readings).set(key, { version, reading }), true);
    // It may have changed again meanwhile.
    this.want(this.#wanted);
  }
}
