import type { Hermes, StartingAgent } from '#main/hermes/hermes';
import { messageOf } from '#shared/failure';
import type { Log } from '#shared/log';

/** Hands out Hermes processes, and keeps one spare, since each takes seconds to start and is bound to its folder. */
export class AgentPool {
  #spare: { folder: string; starting: Promise<StartingAgent>; stop: AbortController } | null = null;

  constructor(
    private readonly hermes: Hermes,
    private readonly log: Log,
  ) {}

  async take(folder: string, signal: AbortSignal): Promise<StartingAgent> {
    const spare = this.#spare?.folder === folder ? this.#spare : null;
    if (!spare) return this.hermes.startAgent(folder, signal);
    this.#spare = null;
    signal.addEventListener('abort', () => spare.stop.abort());
    return spare.starting;
  }

  warm(folder: string): void {
    if (this.#spare?.folder === folder) return;
    this.discardSpare();
    const stop = new AbortController();
    const spare = { folder, starting: this.hermes.startAgent(folder, stop.signal), stop };
    this.#spare = spare;
    spare.starting
      .then(({ agent, initialized }) => initialized.then(() => agent.peer.gone))
      .catch((error: unknown) => this.log('app', `The spare agent did not start: ${messageOf(error)}`))
      .finally(() => this.#spare === spare && this.discardSpare());
  }

  /** For when it would be out of date, as after a change to Hermes's config. */
  discardSpare(): void {
    this.#spare?.stop.abort();
    this.#spare = null;
  }
}
