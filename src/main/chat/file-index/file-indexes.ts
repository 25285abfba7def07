import type { SnapshotStore } from '#main/changes/snapshot-store';
import type { Host } from '#main/host/host';
import { FileIndex } from './file-index';

/** An index has a thread, and of a large folder takes much memory, so it is kept only while files are being named. */
const IDLE_MS = 2 * 60_000;

/** One index for each folder, which its chats share. */
export class FileIndexes {
  readonly #open = new Map<string, { index: FileIndex; timer: NodeJS.Timeout }>();

  constructor(
    private readonly host: Host,
    private readonly snapshots: Pick<SnapshotStore, 'emptyRepository'>,
    private readonly signal: AbortSignal,
  ) {}

  of(folder: string): FileIndex {
    const known = this.#open.get(folder);
    if (known) {
      known.timer.refresh();
      return known.index;
    }
    this.signal.throwIfAborted();
    const life = new AbortController();
    const signal = AbortSignal.any([this.signal, life.signal]);
    const timer = setTimeout(() => life.abort(), IDLE_MS).unref();
    const index = new FileIndex(this.host, this.snapshots, folder, signal, (error) => life.abort(error));
    signal.addEventListener('abort', () => {
      clearTimeout(timer);
      this.#open.delete(folder);
    });
    this.#open.set(folder, { index, timer });
    return index;
  }
}
