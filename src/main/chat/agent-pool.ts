import { z } from 'zod';
import type { Hermes, StartingAgent } from '#main/hermes/hermes';
import { noteStartInputs } from '#main/hermes/spare-inputs';
import { messageOf } from '#shared/failure';
import type { Log } from '#shared/log';

/** A Hermes process that has no session yet. Its pool stands for its server and profile. */
interface Spare {
  pool: AgentPool;
  folder: string;
  starting: Promise<StartingAgent>;
  /** Whether a process that started now would be the same. */
  isCurrent(): Promise<boolean>;
  /** Set for a chat in view, until that is left. */
  reservedUntil: AbortSignal | undefined;
  stop: AbortController;
}

/** Holds the one spare agent of the whole app. All pools share it. */
export class SpareSlot {
  spare: Spare | null = null;

  empty(): void {
    this.spare?.stop.abort();
    this.spare = null;
  }
}

/** Hands out Hermes processes, and keeps a spare, since each takes seconds to start and is bound to its folder. */
export class AgentPool {
  constructor(
    private readonly hermes: Hermes,
    private readonly log: Log,
    private readonly slot = new SpareSlot(),
  ) {}

  async take(folder: string, signal: AbortSignal): Promise<StartingAgent> {
    const spare = this.#spareIn(folder);
    if (spare) {
      this.slot.spare = null;
      signal.addEventListener('abort', () => spare.stop.abort());
      if (await spare.isCurrent()) return spare.starting;
      spare.stop.abort();
    }
    return this.#start(folder, signal);
  }

  /**
   * Makes the spare one for this folder, unless it is reserved and this one would not be. A spare that fails or dies
   * is only logged, and nothing but another call starts the next.
   */
  warm(folder: string, reservedUntil?: AbortSignal): void {
    const { slot } = this;
    const same = this.#spareIn(folder);
    if (same) same.reservedUntil = reservedUntil ?? same.reservedUntil;
    if (same || (!reservedUntil && slot.spare?.reservedUntil?.aborted === false)) return;
    slot.empty();
    const stop = new AbortController();
    const inputs = noteStartInputs(this.hermes, folder, stop.signal).catch(() => () => Promise.resolve(false));
    const isCurrent = (): Promise<boolean> => inputs.then((areSame) => areSame()).catch(() => false);
    const spare = { pool: this, folder, starting: this.#start(folder, stop.signal), isCurrent, reservedUntil, stop };
    slot.spare = spare;
    spare.starting
      .then(({ agent, initialized }) => initialized.then(() => agent.peer.gone))
      .catch((error: unknown) => stop.signal.aborted || this.log('app', `The spare agent failed: ${messageOf(error)}`))
      .finally(() => slot.spare === spare && slot.empty());
  }

  /** For when it would be out of date, as after a change to Hermes's config. Another pool's spare stays. */
  discardSpare(): void {
    if (this.slot.spare?.pool === this) this.slot.empty();
  }

  #spareIn(folder: string): Spare | null {
    const { spare } = this.slot;
    return spare?.pool === this && spare.folder === folder ? spare : null;
  }

  async #start(folder: string, signal: AbortSignal): Promise<StartingAgent> {
    const starting = await this.hermes.startAgent(folder, signal);
    const { extension } = starting.agent;
    starting.initialized
      .then(() => extension.has('warm_up') && extension.call('warm_up', 'warm_up', {}, z.unknown()))
      // Whoever uses the agent hears that it has failed. The extension itself tells of a warm-up that has.
      .catch(() => undefined);
    return starting;
  }
}
