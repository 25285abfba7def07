import pLimit from 'p-limit';
import { unlessAborted } from '#main/host/unless-aborted';
import type { FailureError } from '#shared/failure';
import { Held } from './held';
import type { LastTake } from './take';

/** The state of a large folder takes megabytes. Without it, the next take walks the folder again. */
const IDLE_MS = 60 * 60_000;

const activities = new Map<string, Activity>();

/** What this process, with all its windows, is doing with one repository. */
export class Activity {
  /** Why the folder was refused, and the stamps of it and its .gitignore then. */
  refusal: { error: FailureError; at: number; stamp: string } | null = null;
  held = new Held();
  readonly #takes = pLimit(1);
  readonly #writes = pLimit(1);
  /** When each object that nobody has kept yet was made. */
  readonly #unkept = new Map<string, number>();
  #last: LastTake | null = null;
  #lastAt = 0;
  #idle: NodeJS.Timeout | undefined;

  static of(gitDir: string): Activity {
    const activity = activities.get(gitDir) ?? new Activity();
    activities.set(gitDir, activity);
    return activity;
  }

  /** Runs in the folder's queue of takes. */
  queued<Value>(work: () => Promise<Value>, signal: AbortSignal): Promise<Value> {
    return inTurn(this.#takes, work, signal);
  }

  /** Objects are never added while others are being removed. */
  writing<Value>(work: () => Promise<Value>, signal: AbortSignal): Promise<Value> {
    return inTurn(this.#writes, work, signal);
  }

  /** Runs while nothing else changes the repository. */
  alone<Value>(work: () => Promise<Value>, signal: AbortSignal): Promise<Value> {
    return this.queued(() => this.writing(work, signal), signal);
  }

  /** Hands the last take over, so that it is gone if the work on it fails. */
  claimLast(): LastTake | null {
    const last = this.#last;
    this.#last = null;
    return last;
  }

  /** Trusts nothing that was known of the repository, so the next take starts afresh, with a repair. */
  reset(): void {
    this.#last = null;
    this.held = new Held();
  }

  setLast(last: LastTake): void {
    this.#last = last;
    this.#lastAt = performance.now();
    clearTimeout(this.#idle);
    this.#idle = setTimeout(() => this.reset(), IDLE_MS).unref();
  }

  /** The snapshot that the index has, if that is known and it was taken within this time. */
  lastSnapshot(withinMs = Infinity): string | null {
    return performance.now() - this.#lastAt < withinMs ? (this.#last?.snapshot ?? null) : null;
  }

  made(object: string): string {
    this.#unkept.set(object, performance.now());
    return object;
  }

  kept(object: string): void {
    this.#unkept.delete(object);
  }

  /** The objects that somebody may be about to keep. */
  unkept(withinMs: number): string[] {
    for (const [object, at] of this.#unkept) if (performance.now() - at >= withinMs) this.#unkept.delete(object);
    return [...this.#unkept.keys()];
  }
}

/** A caller that aborts while it waits is let go at once. One whose work has begun waits for that to wind up. */
function inTurn<Value>(
  queue: ReturnType<typeof pLimit>,
  work: () => Promise<Value>,
  signal: AbortSignal,
): Promise<Value> {
  const started = Promise.withResolvers<void>();
  const done = queue(() => {
    signal.throwIfAborted();
    started.resolve();
    return work();
  });
  return unlessAborted(signal, Promise.race([started.promise, done])).then(() => done);
}
