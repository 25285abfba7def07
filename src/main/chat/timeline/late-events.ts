import { randomUUID } from 'node:crypto';
import type { Anchor } from '#main/store/turn-records';
import { toolCalls, type Turn } from '#shared/transcript/model';
import type { TurnEvent } from '#shared/transcript/reducer';
import type { Records } from './records';

/**
 * Records what comes with no prompt in flight: a result for an earlier call, or a report from background work. A report
 * becomes a turn with no prompt, which stands `after` that stored turn.
 */
export function applyLate(records: Records, event: TurnEvent, now: number, after: Anchor): void {
  if ('id' in event) {
    const owner = records.all.findLast(({ turn }) => toolCalls(turn).some(({ id }) => id === event.id));
    return owner && records.apply(owner, event, now);
  }
  if (records.all.at(-1)?.turn.prompt !== null) {
    const turn: Turn = { id: randomUUID(), prompt: null, parts: [], outcome: { type: 'done' }, startedAt: now };
    records.add(turn, { type: 'never-stored', after });
  }
  // Nothing will say when such a report is over.
  for (const next of [event, { type: 'ended', outcome: { type: 'done' } } as const]) {
    const report = records.all.at(-1);
    if (report) records.apply(report, next, now);
  }
}
