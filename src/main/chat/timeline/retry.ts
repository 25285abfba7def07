import type { Anchor } from '#main/store/turn-records';
import type { Prompt, Turn } from '#shared/transcript/model';
import type { Entry } from './merge';
import type { Records } from './records';

/** A `/retry` that has been sent. If Hermes does rewind, the turn is one more try of that prompt, and is drawn so. */
export interface Retry {
  turnId: string;
  prompt: Prompt;
  /** When the turn began that is tried again. */
  at: number;
  after: Anchor;
}

export function retryOf(turnId: string, entries: Entry[], stored: Turn[]): Retry | null {
  const { turn, link } = entries.findLast((entry) => entry.link && entry.turn.prompt) ?? {};
  if (!turn?.prompt || !link?.at) return null;
  const before = stored[stored.findLastIndex(({ startedAt }) => startedAt === link.at) - 1];
  return {
    turnId,
    prompt: turn.prompt,
    at: link.at,
    after: before ? { key: before.id, at: before.startedAt } : 'start',
  };
}

/** Gives whether the rows show the rewind, in which case the record has been given its prompt. */
export function settleRetry({ turnId, prompt, at, after }: Retry, records: Records, stored: Turn[]): boolean {
  const record = records.all.findLast(({ turn }) => turn.id === turnId);
  if (!record || stored.some(({ startedAt }) => startedAt === at)) return false;
  const type = record.state.type === 'running' ? 'running' : 'awaiting-rows';
  records.fold(record, { ...record.turn, prompt }, { type, after });
  return true;
}
