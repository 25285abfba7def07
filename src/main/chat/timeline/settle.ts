// What a merge teaches our records.
import { randomUUID } from 'node:crypto';
import type { TurnRecord } from '#main/store/turn-records';
import { toolCalls, type Turn } from '#shared/transcript/model';
import type { Entry } from './merge';
import type { Records } from './records';
import { replyLetters } from './reply-letters';

/** Remembers where each record's rows are now. A turn that has just found them, or its end, keeps what they added. */
export function settle(records: Records, entries: Entry[]): void {
  for (const { turn, record, link } of entries) {
    if (!record || !link || isLoading(turn)) continue;
    const { state } = record;
    if (state.type === 'running') records.showCompleted(record, turn);
    else if (state.type !== 'settled') records.fold(record, turn, { type: 'settled', link });
    else if (turn.outcome.type !== record.turn.outcome.type) records.fold(record, turn, { ...state, link });
    else records.setState(record, { ...state, link });
  }
}

/** For records that a read should have found, and did not. Gives whether there were any. */
export function giveUpOn(records: Records, isDue: (record: TurnRecord) => boolean): boolean {
  const due = records.all.filter((record) => record.state.type === 'awaiting-rows' && isDue(record));
  for (const record of due) {
    if (record.state.type === 'awaiting-rows')
      records.fold(record, record.turn, { ...record.state, type: 'never-stored' });
  }
  return due.length > 0;
}

/** Stores all that these turns show, so that they no longer need their rows. Gives the new id of each copy, by its old. */
export function copyRows(records: Records, entries: Entry[], isAtRisk: (turn: Turn) => boolean): Map<string, string> {
  const newIds = new Map<string, string>();
  const copies: Parameters<Records['insert']>[0] = [];
  let before: TurnRecord | undefined;
  for (const { turn, record, link } of entries.toReversed()) {
    before = record ?? before;
    if (!link || !isAtRisk(turn) || isLoading(turn)) continue;
    if (record?.state.type === 'settled') records.fold(record, turn, record.state);
    if (record) continue;
    const id = randomUUID();
    newIds.set(turn.id, id);
    copies.push({ turn: { ...turn, id }, state: { type: 'settled', link }, before });
  }
  if (copies.length > 0) records.insert(copies.reverse());
  return newIds;
}

/** Stores a turn that was followed as the record of the entry that has its id, unless that record already says more. */
export function keepFollowed(records: Records, entries: Entry[], turn: Turn): void {
  const { record, link } = entries.findLast((entry) => entry.turn.id === turn.id) ?? {};
  if (record && replyLetters(turn).startsWith(replyLetters(record.turn))) records.fold(record, turn, record.state);
  if (record || !link) return;
  const before = records.running ?? undefined;
  records.insert([{ turn: { ...turn, id: randomUUID() }, state: { type: 'settled', link }, before }]);
}

function isLoading(turn: Turn): boolean {
  return toolCalls(turn).some(({ status }) => status === 'loading');
}
