import { withoutImageMarks } from '#main/hermes/quirks';
import type { TurnRecord } from '#main/store/turn-records';
import { type Prompt, replyText, type Turn } from '#shared/transcript/model';

import { wordingOf } from '#shared/wording';

const OPENING_CHARS = 80;

/** Hermes joins a prompt that got no reply to the next one with this. */
export const PROMPT_JOINT = '\n\n';

function wordsSent(prompt: Prompt): string {
  return withoutImageMarks(wordingOf(prompt));
}

/** A reply without its white space, which differs between the wire and the database. */
export function squeezed(turn: Turn): string {
  return replyText(turn).replace(/\s+/g, '');
}

/** Whether a stored turn is still the one that the record was matched with. */
export function stillMatches({ match }: TurnRecord, stored: Turn): boolean {
  return match?.key === stored.id && squeezed(stored).startsWith(match.opening);
}

/**
 * Finds the stored turns that records have become, and returns the records that changed. `records` are in order.
 * A record can only be a turn that was stored after it began, so one that Hermes never stored does not take the
 * place of an older or a later turn with the same words.
 */
export function matchRecords(records: TurnRecord[], stored: Turn[]): TurnRecord[] {
  const places = new Map(stored.map((turn, place) => [turn.id, place]));
  const changed = new Map<number, TurnRecord>();
  let taken = -1;
  records.forEach((record, index) => {
    const { prompt } = record.turn;
    if (record.match) {
      const place = places.get(record.match.key);
      const turn = stored[place ?? -1];
      if (place === undefined || !turn || !stillMatches(record, turn)) return;
      taken = Math.max(taken, place);
      if (record.match.opening === '' && replyText(turn) !== '') changed.set(index, matched(record, turn));
      return;
    }
    if (record.unstored || !prompt) return;

    const words = wordsSent(prompt);
    const anchor = record.after === '' ? -1 : places.get(record.after ?? '');
    const fits = (turn: Turn, place: number): boolean =>
      place > Math.max(taken, anchor ?? -1) && endsWithPrompt(turn, words);
    // With no anchor, because Hermes rewrote or erased that turn, the newest is the one.
    const place = anchor === undefined ? stored.findLastIndex(fits) : stored.findIndex(fits);
    const turn = stored[place];
    if (!turn) return;
    taken = place;
    changed.set(index, matched(record, turn));
    for (const joined of joinedInto(turn, records.slice(0, index + 1)).records.slice(0, -1)) {
      changed.set(records.indexOf(joined), matched(joined, turn));
    }
  });
  return [...changed.values()];
}

/** The run of records at the end of the list whose prompts make up a stored prompt, and what is left before them. */
export function joinedInto(stored: Turn, candidates: TurnRecord[]): { records: TurnRecord[]; rest: string } {
  let rest = withoutImageMarks(stored.prompt?.text ?? '');
  const records: TurnRecord[] = [];
  for (const record of candidates.toReversed()) {
    const words = record.turn.prompt && wordsSent(record.turn.prompt);
    if (words === null || (rest !== words && !rest.endsWith(PROMPT_JOINT + words))) {
      // A slash command or a late report between two joined prompts is not stored.
      if (record.match === null) continue;
      break;
    }
    records.unshift(record);
    rest = withoutImageMarks(rest.slice(0, rest.length - words.length));
    if (rest === '') break;
  }
  return { records, rest };
}

function endsWithPrompt({ prompt }: Turn, words: string): boolean {
  const text = prompt && withoutImageMarks(prompt.text);
  return text !== null && (text === words || text.endsWith(PROMPT_JOINT + words));
}

function matched(record: TurnRecord, stored: Turn): TurnRecord {
  return { ...record, match: { key: stored.id, opening: squeezed(stored).slice(0, OPENING_CHARS) } };
}
