import type { SessionUpdate } from '@agentclientprotocol/sdk/unstable';
import { z } from 'zod';
import { type Cost, costOf } from '#shared/cost';

const booking = z.object({ petasos: z.object({ turn: z.string(), status: z.string() }) });

export interface Spending {
  cost: Cost;
  /** The agent's own name for the turn that began the work, where it gives one. */
  turn?: string;
}

/** Reads ACP's running total for a session as the amounts that were added to it. */
export class CostReader {
  #total: number | null = null;

  /** The first total of a session that `wasLoaded` includes its past. The extension counts from its own start. */
  read(update: SessionUpdate, wasLoaded: boolean): Spending | null {
    if (update.sessionUpdate !== 'usage_update') return null;
    const booked = booking.safeParse(update._meta).data?.petasos;
    const total = update.cost?.currency === 'USD' ? update.cost.amount : null;
    const before = this.#total ?? (wasLoaded && !booked ? total : 0);
    const usd = Math.max(0, (total ?? 0) - (before ?? 0));
    this.#total = total ?? this.#total;
    if (booked) return { cost: costOf(usd, booked.status), turn: booked.turn };
    return usd > 0 ? { cost: costOf(usd, 'estimated') } : null;
  }
}
