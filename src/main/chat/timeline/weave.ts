import type { TurnRecord } from '#main/store/turn-records';
import type { Turn } from '#shared/transcript/model';
import { blend } from './blend';
import { joinedInto, squeezed, stillMatches } from './match';

interface Slot {
  /** The index of the stored turn that it is, or that it follows. */
  place: number;
  order: number;
  turn: Turn;
}

/** Keeps a blended turn's identity for as long as both of its sources keep theirs. */
const blends = new WeakMap<Turn, { stored: Turn; turn: Turn }>();

function blended(seen: Turn, stored: Turn): Turn {
  const known = blends.get(seen);
  if (known?.stored === stored) return known.turn;
  const turn = blend(seen, stored);
  blends.set(seen, { stored, turn });
  return turn;
}

/**
 * The transcript: Hermes's stored turns, each drawn from our record of it where we have one, and between them the
 * records that Hermes has not stored. A record whose stored turn is gone was rewound or erased, and goes with it.
 */
export function weave(stored: Turn[], records: TurnRecord[], hasEarlier: boolean): Turn[] {
  const byKey = Map.groupBy(records, ({ match }) => match?.key);
  const slots: Slot[] = [];
  const placeOf = new Map<TurnRecord, number>();

  stored.forEach((turn, place) => {
    const candidates = byKey.get(turn.id)?.filter((record) => stillMatches(record, turn));
    const { records: own, rest } = candidates ? joinedInto(turn, candidates) : { records: [], rest: '' };
    if (own.length === 0) slots.push({ place, order: -1, turn });
    else if (rest !== '') slots.push({ place, order: -1, turn: { ...turn, prompt: { text: rest }, parts: [] } });
    for (const record of own) {
      placeOf.set(record, place);
      slots.push({
        place,
        order: record.order,
        turn: record === own.at(-1) ? blended(record.turn, turn) : record.turn,
      });
    }
  });

  const places = new Map(stored.map((turn, place) => [turn.id, place]));
  let floor = -1;
  for (const record of records) {
    if (record.match) {
      floor = Math.max(floor, placeOf.get(record) ?? -1);
      continue;
    }
    const place = Math.max(floor, anchorOf(record, stored, places));
    if (place === -1 && hasEarlier) continue;
    floor = place;
    if (!isStoredLateReport(record, stored.slice(Math.max(place, 0), place + 3))) {
      slots.push({ place, order: record.order, turn: record.turn });
    }
  }
  return slots.sort((a, b) => a.place - b.place || a.order - b.order).map(({ turn }) => turn);
}

function anchorOf({ after, turn }: TurnRecord, stored: Turn[], places: Map<string, number>): number {
  if (after === '') return -1;
  return places.get(after ?? '') ?? stored.findLastIndex(({ startedAt }) => startedAt <= turn.startedAt);
}

/** Words that came with no prompt have nothing to be matched by but themselves. */
function isStoredLateReport({ turn }: TurnRecord, nearby: Turn[]): boolean {
  const words = turn.prompt ? '' : squeezed(turn);
  return words !== '' && nearby.some((stored) => squeezed(stored).endsWith(words));
}
