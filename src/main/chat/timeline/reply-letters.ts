import { replyText, type Turn } from '#shared/transcript/model';

const OPENING_LETTERS = 80;

const known = new WeakMap<Turn, string>();

/** Text without its white space, which differs between the wire and the database. */
export function letters(text: string): string {
  return text.replace(/\s+/g, '');
}

export function replyLetters(turn: Turn): string {
  const found = known.get(turn) ?? letters(replyText(turn));
  known.set(turn, found);
  return found;
}

/** Enough of a reply to tell it from another. */
export function openingOf(turn: Turn): string {
  return replyLetters(turn).slice(0, OPENING_LETTERS);
}
