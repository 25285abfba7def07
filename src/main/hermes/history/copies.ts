// A compaction writes the chat anew: a copy of its first rows, a summary, and a copy of its last rows. Up to 0.20
// nothing marks a copy, and a person may well say the same thing twice, so copies are recognised by their place: just
// before a summary they repeat the chat's opening, and just behind it they repeat the end of what came before.
//
//   id  segment   content        result
//   1   archived  user: One      shown
//   2   archived  reply: Uno     shown
//   3   archived  user: Two      shown
//   4   archived  reply: Dos     shown
//   5   live      user: One      a copy of 1 (the head)
//   6   live      the summary    shown
//   7   live      reply: Dos     a copy of 4 (the tail)
//   8   live      user: One      shown: the user said it again

/** As little of a row as is needed to recognise its copies. */
export interface OutlineRow {
  id: number;
  /** Equal for a row and its copies. Its first letter is the role's. */
  fingerprint: string;
  summary: 'none' | 'alone' | 'merged';
  /** These three come from a later Hermes: its mark on a summary, `message_uid` or '', and `display_order`. */
  isMarked: boolean;
  uid: string;
  order: number | null;
}

/** Rows in order that were written as one: a session, or the archived or the live part of one. */
export interface Segment {
  rows: OutlineRow[];
  session: string;
  /** Whether it belongs to the session that ACP loads, which 0.14 to 0.17 overwrite with their newest child's rows. */
  inRoot: boolean;
  /** Whether a reset began its session. Nothing from before a reset is copied. */
  isReset: boolean;
}

export interface Copies {
  /** The rows to show, in order. */
  shown: number[];
  /** The original of each copy. A copy that is also shown has a summary merged into it, and stands for that alone. */
  originals: Map<number, number>;
}

/** Hermes keeps three rows by default, and the results that belong to them. */
const MAX_HEAD_ROWS = 64;

/** Hermes drops or alters a few of the rows that it copies, such as a result without its call. */
const MAX_MISMATCHES = 4;

type Pair = [copy: OutlineRow, original: OutlineRow];

export function findCopies(segments: Segment[]): Copies {
  const shown: number[] = [];
  const originals = new Map<number, number>();
  /** The real messages so far, which a later segment may copy. */
  const messages: OutlineRow[] = [];
  let lastReset: string | null = null;
  let lastSummary: { row: OutlineRow; segment: Segment } | undefined;

  for (const segment of segments) {
    const { rows, session, isReset } = segment;
    if (isReset && session !== lastReset) [messages.length, lastReset] = [0, session];
    let next = 0;
    const showUntil = (end: number): void => {
      for (const row of rows.slice(next, end)) {
        shown.push(row.id);
        messages.push(row);
      }
      next = end;
    };
    const markCopies = (pairs: Pair[]): void => {
      for (const [copy, original] of pairs) originals.set(copy.id, original.id);
      next += pairs.length;
    };

    const summaries = rows.flatMap((row, at) => (row.summary === 'none' ? [] : [{ row, at }]));
    // With no summary near its start, a segment may still open with a copy of the last rows.
    if ((summaries[0]?.at ?? Infinity) > MAX_HEAD_ROWS) markCopies(copiedTail(rows, 0, messages));

    for (const { row, at } of summaries) {
      if (at < next) continue;
      const opening =
        messages.length >= MAX_HEAD_ROWS
          ? messages
          : [...messages, ...rows.slice(next, Math.min(at, next + MAX_HEAD_ROWS))];
      const head = copiedHead(rows.slice(next, at), opening, messages.length);
      showUntil(at - head.length);
      markCopies(head);

      // A child's summary comes a second time where the first session was overwritten with the child's rows.
      const sameSummary =
        lastSummary?.row.fingerprint === row.fingerprint && lastSummary.segment.inRoot !== segment.inRoot
          ? lastSummary.row
          : undefined;
      if (sameSummary) originals.set(row.id, sameSummary.id);
      else shown.push(row.id);
      lastSummary = { row, segment };

      const tail = copiedTail(rows, row.summary === 'merged' ? at : at + 1, messages);
      if (row.summary === 'merged' && tail.length === 0) messages.push(row);
      if (row.summary === 'alone' || tail.length === 0) next++;
      markCopies(tail);
    }
    showUntil(rows.length);
  }
  return { shown, originals };
}

/** The longest end of `rows` that repeats the chat's opening. `earlier` real messages come before `rows`. */
function copiedHead(rows: OutlineRow[], opening: OutlineRow[], earlier: number): Pair[] {
  for (
    let length = Math.min(MAX_HEAD_ROWS, rows.length, Math.floor((earlier + rows.length) / 2));
    length > 0;
    length--
  ) {
    const pairs = rows.slice(-length).flatMap((row, index): Pair[] => {
      const original = opening[index];
      return original?.fingerprint === row.fingerprint ? [[row, original]] : [];
    });
    if (pairs.length === length) return pairs;
  }
  return [];
}

/** The longest run of `rows` from `start` on that repeats the end of the real messages so far. */
function copiedTail(rows: OutlineRow[], start: number, messages: OutlineRow[]): Pair[] {
  let best: Pair[] = [];
  let bestScore = 0;
  for (let from = messages.length - 1; from >= 0; from--) {
    if (!isSame(rows[start], messages[from])) continue;
    const pairs: Pair[] = [];
    let mismatches = 0;
    for (let at = from; mismatches <= MAX_MISMATCHES; at++) {
      const row = rows[start + pairs.length];
      const original = messages[at];
      if (!original) break;
      if (!row) {
        // The copy ends early where only the other session went on. One row that merely recurs is no such case.
        if (pairs.length < 3) mismatches += messages.length - at;
        break;
      }
      const same = isSame(row, original);
      const altered =
        row.fingerprint[0] === original.fingerprint[0] && isSame(rows[start + pairs.length + 1], messages[at + 1]);
      if (same || altered) pairs.push([row, original]);
      if (!same) mismatches++;
    }
    const score = pairs.length - 2 * mismatches;
    if (mismatches <= MAX_MISMATCHES && score > bestScore) [best, bestScore] = [pairs, score];
  }
  return best;
}

/** A summary merged into a row changes its text, so only its role can be compared. */
function isSame(row: OutlineRow | undefined, original: OutlineRow | undefined): boolean {
  if (!row || !original) return false;
  return row.summary === 'merged'
    ? row.fingerprint[0] === original.fingerprint[0]
    : row.fingerprint === original.fingerprint;
}
