import type { VersionedFile } from './list-files';
import type { Range, Snapshot } from './snapshot';

const MANIFEST_BYTES = 2 * 1024 * 1024;
const LISTED_FILES = 10_000;

/** What git has told of a repository's snapshots. They never change, so it holds until some are dropped. */
export class Held {
  readonly manifests = new Newest<Buffer>(MANIFEST_BYTES);
  readonly lists = new Newest<VersionedFile[]>(LISTED_FILES);
  /** The snapshots that are wholly in packs. */
  readonly packed = new Set<Snapshot>();
}

/** Holds the newest values whose lengths together are within a bound. */
class Newest<Value extends { length: number }> {
  readonly #values = new Map<string, Value>();
  #length = 0;

  constructor(private readonly bound: number) {}

  get(name: string): Value | undefined {
    return this.#values.get(name);
  }

  set(name: string, value: Value): void {
    if (this.#values.has(name)) return;
    this.#values.set(name, value);
    this.#length += value.length + 1;
    for (const [oldest, { length }] of this.#values) {
      if (this.#length <= this.bound) return;
      this.#values.delete(oldest);
      this.#length -= length + 1;
    }
  }
}

export function nameOfRange({ before, after }: Range): string {
  return `${before} ${after}`;
}
