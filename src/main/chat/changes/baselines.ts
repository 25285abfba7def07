import { setTimeout as sleep } from 'node:timers/promises';
import type { Repository } from '#main/changes/repository';
import type { Snapshot } from '#main/changes/snapshot';
import { type Failure, toFailure } from '#shared/failure';
import type { ChatFolder } from './chat-folder';

/** The user is told of a snapshot that holds a prompt back for this long. */
const TELL_AFTER_MS = 1500;

/** While the user types, snapshots are at least this far apart, and take at most a tenth of the time. */
const TYPING_EVERY_MS = 2500;

/** Hermes needs the processor for about this long, to send a prompt on. Then it waits for its model. */
const HEAD_START_MS = 500;

const SKIPPED: Failure = {
  kind: 'cancelled',
  cause: 'This turn began before the snapshot of its folder was ready, so it cannot be reviewed or undone.',
  remedy: 'The first snapshot of a folder takes longest. Later turns are covered once it is done.',
};

/** The folder as a turn found it. */
export type Baseline = { folder: string; snapshot: Snapshot } | { failure: Failure };

interface Parts {
  folder: Pick<ChatFolder, 'use'>;
  /** Whether the last turn's snapshot is still to come, or an undo is writing to the folder. */
  isBusy: () => boolean;
  /** Resolves when neither is so. */
  folderFree: () => Promise<void>;
  signal: AbortSignal;
  onChange: () => void;
}

/**
 * Takes the snapshot before each turn. Typing keeps the index fresh, so that the prompt need not wait: that snapshot
 * then runs beside the prompt, and leaves out whatever changes after it was asked for.
 */
export class Baselines {
  isHoldingPrompt = false;
  #nextWarmingAt = 0;
  #warmUntil = 0;
  #coolings = 0;
  #isWarming = false;
  /** As the last snapshot opened it. */
  #repository: Repository | undefined;
  #goOn: (() => void) | null = null;

  constructor(private readonly parts: Parts) {}

  async warm(): Promise<void> {
    const startedAt = performance.now();
    if (this.#isWarming || startedAt < this.#nextWarmingAt) return;
    this.#isWarming = true;
    const coolings = this.#coolings;
    const baseline = await this.#take(startedAt);
    this.#isWarming = false;
    if (coolings !== this.#coolings) return;
    const every = Math.max(TYPING_EVERY_MS, Math.min(10 * (performance.now() - startedAt), 4 * TYPING_EVERY_MS));
    this.#nextWarmingAt = startedAt + every;
    this.#warmUntil = 'failure' in baseline ? 0 : performance.now() + every + TYPING_EVERY_MS;
  }

  /** Much may have changed since the last snapshot, so the next prompt waits for its own. */
  cool(): void {
    this.#coolings++;
    this.#nextWarmingAt = this.#warmUntil = 0;
  }

  /** Resolves when the prompt may go out, which can be before the baseline is there. */
  async forPrompt(): Promise<{ baseline: Promise<Baseline> }> {
    const { isBusy, folderFree, onChange } = this.parts;
    const isWarm = performance.now() < this.#warmUntil && !isBusy();
    this.cool();
    // Opening the repository again takes time, in which another chat's snapshot could get ahead of this one.
    if (isWarm) return { baseline: this.#take(performance.now(), HEAD_START_MS, this.#repository) };

    const skipped = new Promise<Baseline>((resolve) => (this.#goOn = () => resolve({ failure: SKIPPED })));
    const timer = setTimeout(() => {
      this.isHoldingPrompt = true;
      onChange();
    }, TELL_AFTER_MS);
    const taken = folderFree().then(
      () => this.#take(),
      (error: unknown) => ({ failure: toFailure(error) }),
    );
    const baseline = await Promise.race([taken, skipped]);
    clearTimeout(timer);
    this.isHoldingPrompt = false;
    onChange();
    return { baseline: Promise.resolve(baseline) };
  }

  goOn(): void {
    this.#goOn?.();
    this.#goOn = null;
  }

  #take(asOf?: number, pauseMs = 0, opened?: Repository): Promise<Baseline> {
    const { folder, signal } = this.parts;
    return folder
      .use(async (repository) => {
        this.#repository = repository;
        // The pause holds our place: another chat's snapshot, taken first, would let the turn's changes into ours.
        const [, snapshot] = await Promise.all([
          pauseMs > 0 && repository.exclusive(() => sleep(pauseMs), signal),
          repository.take({ asOf }, signal),
        ]);
        return { folder: repository.folder, snapshot };
      }, opened)
      .catch((error: unknown) => ({ failure: toFailure(error) }));
  }
}
