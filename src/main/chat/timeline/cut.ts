import { randomUUID } from 'node:crypto';
import type { StoredTurn } from '#main/hermes/history/pages';
import type { Anchor } from '#main/store/turn-records';
import type { Turn } from '#shared/transcript/model';
import type { Entry } from './merge';
import type { Records } from './records';

/** The place just before a turn, at which a chat can be rewound or forked. It holds until Hermes next writes. */
export interface Cut {
  /** That turn and all later ones. */
  turns: Turn[];
  /** The first of their rows. Null if Hermes stored none. */
  row: number | null;
  /** False where a compaction or a reset came after it, so that the model has no such place. */
  isInContext: boolean;
  recordIds: string[];
  /** Earlier prompts that got no reply, and that a load joined into the same row. */
  joined: Entry[];
}

/** `turns` is `entries` as they are shown. */
export function cutBefore(turnId: string, entries: Entry[], turns: Turn[], stored: StoredTurn[]): Cut | null {
  const place = turns.findLastIndex(({ id }) => id === turnId);
  if (place < 0) return null;
  const [cut, rest] = [turns.slice(place), entries.slice(place, turns.length)];
  const key = rest.find(({ link }) => link)?.link?.key;
  const joined = key === undefined ? [] : entries.slice(0, place).filter(({ link }) => link?.key === key);
  return {
    turns: cut,
    row: stored.findLast(({ turn }) => turn.id === key)?.row ?? null,
    isInContext: !cut.some(({ isForgotten, parts }) => isForgotten || parts.some(({ type }) => type === 'summary')),
    recordIds: rest.flatMap(({ record }) => record?.turn.id ?? []),
    joined,
  };
}

/** For a cut that Hermes has rewound. The joined prompts stay, with no rows, behind the stored turn `after`. */
export function removeRecords({ recordIds, joined }: Cut, records: Records, after: Anchor): void {
  for (const record of records.all) if (recordIds.includes(record.turn.id)) records.remove(record);
  for (const { turn, record: had } of joined) {
    const [record, state] = [
      records.all.find((held) => held.turn.id === turn.id),
      { type: 'never-stored', after } as const,
    ];
    if (record) records.setState(record, state);
    else
      records.insert([
        { turn: { ...turn, id: had ? turn.id : randomUUID() }, state, before: records.running ?? undefined },
      ]);
  }
}
