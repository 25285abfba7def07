import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import pLimit from 'p-limit';
import type { Git } from '#main/changes/git';
import type { SnapshotStore } from '#main/changes/snapshot-store';
import type { Host } from '#main/host/host';
import { pathOf } from '#main/host/keys';
import { isFailure } from '#shared/failure';
import type { FoundFiles, IndexState } from '#shared/ipc/composer';
import { MAX_INDEXED_PATHS } from '#shared/limits';
import type { MatchRequest } from './match-worker';
import workerPath from './match-worker?modulePath';
import { walkFolder } from './walk';

/** Each key of a word that finds nothing asks for a walk. Between two, the disk rests this long, or twice as long as the last took. */
const LEAST_REST_MS = 300;

/** The names in one folder and all below it. They are matched on a thread of their own, which the signal ends. */
export class FileIndex {
  readonly #worker = new Worker(workerPath);
  readonly #asking = pLimit(1);
  readonly #walking = pLimit(1);
  #nextWalk: Promise<IndexState> | null = null;
  #restsUntil = 0;
  #git: Git | null | undefined;
  #loaded: string | null = null;
  #version = '';

  constructor(
    private readonly host: Host,
    private readonly snapshots: Pick<SnapshotStore, 'emptyRepository'>,
    private readonly folder: string,
    private readonly signal: AbortSignal,
    onBroken: (error: unknown) => void,
  ) {
    this.#worker.on('error', onBroken).unref();
    signal.addEventListener('abort', () => void this.#worker.terminate());
  }

  /** Resolves once a walk that began after this call is in the index. */
  refresh(): Promise<IndexState> {
    return (this.#nextWalk ??= this.#walking(async () => {
      await sleep(Math.max(0, this.#restsUntil - performance.now()), null, { signal: this.signal });
      this.#nextWalk = null;
      return this.#walk();
    }));
  }

  /** Answers from the last walk, and waits for none. */
  async find(query: string, limit: number): Promise<FoundFiles> {
    const isIndexed = this.#loaded !== null;
    return { paths: isIndexed ? await this.#ask({ query, limit }) : [], isIndexed };
  }

  async #walk(): Promise<IndexState> {
    const { host, folder, signal } = this;
    const start = performance.now();
    if (this.#git === undefined) this.#git = await this.#findGit();
    const { keys, isCut } = await walkFolder({ host, folder, git: this.#git, maxPaths: MAX_INDEXED_PATHS, signal });
    const end = performance.now();
    this.#restsUntil = end + Math.max(LEAST_REST_MS, 2 * (end - start));
    const joined = pathOf(keys.join('\0'));
    if (joined !== this.#loaded) {
      await this.#ask({ paths: joined });
      this.#loaded = joined;
      this.#version = crypto.randomUUID();
    }
    return { version: this.#version, isCut };
  }

  async #findGit(): Promise<Git | null> {
    try {
      return await this.snapshots.emptyRepository(this.signal);
    } catch (error) {
      // There is no git, or no room for the repository, or no right to make it.
      if (isFailure(error, 'not-found') || isFailure(error, 'limit') || isFailure(error, 'no-access')) return null;
      throw error;
    }
  }

  #ask(request: MatchRequest): Promise<string[]> {
    return this.#asking(async () => {
      this.#worker.postMessage(request);
      const [paths] = await once(this.#worker, 'message', { signal: this.signal });
      return paths;
    });
  }
}
