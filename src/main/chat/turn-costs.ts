import type { Spending } from '#main/hermes/acp/cost-reader';
import type { Turn } from '#shared/transcript/model';
import type { TurnEvent } from '#shared/transcript/reducer';

interface Turns {
  readonly open: Turn | null;
  applyTo(turnId: string, event: TurnEvent, now: number): void;
}

/** Adds each cost to the turn that began the work, which a subagent may outlast. */
export class TurnCosts {
  /** Our turns, by the agent's names for them. A turn's first cost is its own call's, and so comes while it runs. */
  readonly #turnIds = new Map<string, string>();

  constructor(private readonly timeline: Turns) {}

  add({ cost, turn }: Spending): void {
    const turnId = this.#turnIds.get(turn ?? '') ?? this.timeline.open?.id;
    if (turnId === undefined) return;
    if (turn) this.#turnIds.set(turn, turnId);
    this.timeline.applyTo(turnId, { type: 'spent', cost }, Date.now());
  }
}
