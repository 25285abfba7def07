// Finds which stored turn each record is. The worked examples are in merge.ts.
import { type Paragraph, paragraphsOf } from '#main/hermes/prompt-paragraphs';
import type { Anchor, RowLink, TurnRecord } from '#main/store/turn-records';
import type { Turn } from '#shared/transcript/model';
import { openingOf, replyLetters } from './reply-letters';

/** One paragraph of a stored prompt. A stored turn's reply belongs to its last piece. */
export interface Piece extends Paragraph {
  stored: Turn;
  /** The index of `stored` among the stored turns. */
  place: number;
  isFirst: boolean;
  isLast: boolean;
}

/** A record's prompt is the pieces from `start` until before `end`. */
export interface Match {
  record: TurnRecord;
  start: number;
  end: number;
}

interface Chain extends Match {
  weight: number;
  previous: Chain | undefined;
}

/** How much each kind of evidence counts. Each outweighs all those below it together. */
const WEIGHT = { sameTime: 1000, justSent: 100, sameReply: 10, sameKey: 5, any: 1 };

/** Small enough only to decide between matches that weigh the same. */
const TIE_BREAK = 1e-7;

const NO_PROMPT: Paragraph[] = [{ text: '', comparable: '\0' }];

export function piecesOf(storedTurns: Turn[]): Piece[] {
  return storedTurns.flatMap((stored, place) =>
    (stored.prompt ? paragraphsOf(stored.prompt) : NO_PROMPT).map((paragraph, index, { length }) => ({
      ...paragraph,
      stored,
      place,
      isFirst: index === 0,
      isLast: index === length - 1,
    })),
  );
}

/** The stored turn that a prompt followed, as an index. It is -1 at the start of a chat, and null if it is not there. */
export function placeOfAnchor(after: Anchor, stored: Turn[], hasEarlier: boolean): number | null {
  if (after === 'unknown' || after === 'not-sent') return null;
  if (after === 'start') return hasEarlier ? null : -1;
  const places = [
    stored.findLastIndex(({ id, startedAt }) => id === after.key && startedAt === after.at),
    stored.findLastIndex(({ startedAt }) => startedAt === after.at),
    stored.findLastIndex(({ id }) => id === after.key),
  ];
  return places.find((place) => place >= 0) ?? null;
}

/** Of all ways to match records with pieces that keep both in order, the one with the most evidence. */
export function align(records: TurnRecord[], stored: Turn[], pieces: Piece[], hasEarlier: boolean): Match[] {
  const startsByText = Map.groupBy(pieces.keys(), (index) => pieces[index]?.comparable);
  const startsByTime = Map.groupBy(
    pieces.keys(),
    (index) => `${pieces[index]?.stored.startedAt} ${pieces[index]?.comparable}`,
  );
  /** The best chains so far. Each ends later, and weighs more, than the one before. */
  const best: Chain[] = [];
  records.forEach((record, index) => {
    const own = record.turn.prompt ? paragraphsOf(record.turn.prompt) : NO_PROMPT;
    const weigh = weigherFor(record, stored, hasEarlier);
    // Looking by time first spares a prompt that is often repeated from being weighed against all its repeats.
    const sameTime =
      record.state.type === 'settled' && startsByTime.get(`${record.state.link.at} ${own[0]?.comparable}`);
    const candidates = (sameTime || (startsByText.get(own[0]?.comparable) ?? [])).flatMap((start) => {
      const end = start + own.length;
      const [first, last] = [pieces[start], pieces[end - 1]];
      if (!first || first.place !== last?.place) return [];
      if (own.some(({ comparable }, offset) => comparable !== pieces[start + offset]?.comparable)) return [];
      const weight = weigh(first, last);
      return weight > 0 ? [{ record, start, end, weight }] : [];
    });
    // Hermes both writes and erases older turns first. So of two records that fit a row equally, it is the older one's
    // if they wait for rows, and the newer one's if they had some.
    const rank = record.state.type === 'settled' ? index : -index;
    const chains = candidates.map((match): Chain => {
      const previous = best.findLast(({ end }) => end <= match.start);
      return { ...match, previous, weight: match.weight + (previous?.weight ?? 0) + rank * TIE_BREAK };
    });
    for (const chain of chains) keepIfBetter(best, chain);
  });

  const matches: Match[] = [];
  for (let chain = best.at(-1); chain; chain = chain.previous) matches.push(chain);
  return matches.reverse();
}

function keepIfBetter(best: Chain[], chain: Chain): void {
  const from = best.findLastIndex(({ end }) => end <= chain.end) + 1;
  if ((best[from - 1]?.weight ?? 0) >= chain.weight) return;
  let until = from;
  while ((best[until]?.weight ?? Infinity) <= chain.weight) until++;
  best.splice(from, until - from, chain);
}

/** Weighs the evidence that pieces with a record's words are that record. Zero means that they cannot be. */
type Weigher = (first: Piece, last: Piece) => number;

function weigherFor({ turn, state }: TurnRecord, stored: Turn[], hasEarlier: boolean): Weigher {
  const windowStart = hasEarlier ? (stored[0]?.startedAt ?? 0) : 0;
  if (state.type === 'settled') return (_first, last) => weighLinked(turn, state.link, last, windowStart);

  const { after } = state;
  if (after === 'not-sent') return () => 0;
  const anchor = placeOfAnchor(after, stored, hasEarlier);
  const anchorTime = typeof after === 'string' ? null : after.at;
  // Rows follow their anchor. If that is before what has been read, they are the first that has been, or earlier too.
  const isAnchorEarlier = hasEarlier && (after === 'start' || (anchorTime ?? turn.startedAt) < windowStart);
  return (first, last) => {
    const opening = last.isLast ? openingOf(last.stored) : '';
    // The wire gives the cause of a failure as reply text, which the rows lack.
    const failedAlike = last.isLast && turn.outcome.type === 'failed' && last.stored.outcome.type === 'failed';
    const agrees = failedAlike || repliesAgree(turn, opening);
    const isAfterAnchor =
      anchor === null
        ? (agrees || opening === '' || replyLetters(turn) === '') &&
          first.stored.startedAt >= (anchorTime ?? 0) &&
          (!isAnchorEarlier || first.place === 0)
        : first.place > anchor || (first.place === anchor && !first.isFirst && !isSameTurn(after, first.stored));
    if (!isAfterAnchor) return 0;
    // The first that follows the anchor is the one. With no anchor, the newest is.
    const preference = (anchor === null ? first.place : -first.place) * TIE_BREAK;
    if (state.type !== 'never-stored') return WEIGHT.justSent + (agrees ? WEIGHT.sameReply : 0) + preference;
    // Hermes may yet store, with the next turn, one that it could not store before.
    return agrees || (opening === '' && replyLetters(turn) === '') ? WEIGHT.any + preference : 0;
  };
}

function weighLinked(turn: Turn, link: RowLink, { stored, place, isLast }: Piece, windowStart: number): number {
  const opening = isLast ? openingOf(stored) : '';
  const sameKey = link.key === stored.id;
  const sameReply =
    link.opening === '' ? opening === '' : opening.startsWith(link.opening) || repliesAgree(turn, opening);
  const support = (sameReply ? WEIGHT.sameReply : 0) + (sameKey ? WEIGHT.sameKey : 0) + place * TIE_BREAK;
  if (link.at === stored.startedAt) return WEIGHT.sameTime + support;
  if (sameKey) {
    const mayHaveGrown = turn.outcome.type === 'cut' && link.opening === '';
    return sameReply || !isLast || mayHaveGrown ? WEIGHT.any + support : 0;
  }
  // With only a reply in common, this must not be a record whose own rows have not been read yet.
  return sameReply && (link.at ?? turn.startedAt) >= windowStart ? WEIGHT.any + support : 0;
}

/** Either side may have only the start of the reply, and Hermes may have dropped the first of two replies. */
function repliesAgree(turn: Turn, opening: string): boolean {
  const seen = replyLetters(turn);
  return seen !== '' && opening !== '' && (seen.includes(opening) || opening.startsWith(seen));
}

function isSameTurn(after: Anchor, stored: Turn): boolean {
  return typeof after !== 'string' && after.key === stored.id;
}
