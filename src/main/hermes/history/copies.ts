// A compaction writes the chat anew: a copy of its first rows, a summary, and a copy of its last rows. Nothing marks
// a copy, and a person may well say the same thing twice, so copies are told by where they stand.

export interface OutlineRow {
  id: number;
  /** Equal for a row and its copies. Its first letter is the role's. */
  print: string;
  summary: 'none' | 'alone' | 'merged';
}

/** Rows in order that were written as one: a session, or the archived or the live part of one. */
export interface Segment {
  rows: OutlineRow[];
  /** Whether it belongs to the session that ACP loads, which 0.14 to 0.17 overwrite with their newest child's rows. */
  inRoot: boolean;
}

export interface Untangled {
  /** The rows to show, in order. */
  shown: number[];
  /** The original of each copy. A copy that is also shown has a summary merged into it, and stands for that alone. */
  originals: Map<number, number>;
}

/** Hermes keeps three rows by default, and the results that belong to them. */
const MAX_HEAD = 64;

/** Hermes drops or alters a few of the rows that it copies, such as a result without its call. */
const MAX_FLAWS = 4;

type Pair = [copy: OutlineRow, original: OutlineRow];

export function untangle(segments: Segment[]): Untangled {
  const shown: number[] = [];
  const originals = new Map<number, number>();
  const told: OutlineRow[] = [];
  let lastSummary: { row: OutlineRow; segment: Segment } | undefined;

  for (const segment of segments) {
    const { rows } = segment;
    let next = 0;
    const keepUntil = (end: number): void => {
      for (const row of rows.slice(next, end)) {
        shown.push(row.id);
        told.push(row);
      }
      next = end;
    };
    const drop = (pairs: Pair[]): void => {
      for (const [copy, original] of pairs) originals.set(copy.id, original.id);
      next += pairs.length;
    };

    const summaries = rows.flatMap((row, at) => (row.summary === 'none' ? [] : [{ row, at }]));
    if ((summaries[0]?.at ?? Infinity) > MAX_HEAD) drop(copiedTail(rows, 0, told));

    for (const { row, at } of summaries) {
      if (at < next) continue;
      const opening = told.length >= MAX_HEAD ? told : [...told, ...rows.slice(next, Math.min(at, next + MAX_HEAD))];
      const head = copiedHead(rows.slice(next, at), opening, told.length);
      keepUntil(at - head.length);
      drop(head);

      const repeats =
        lastSummary?.row.print === row.print && lastSummary.segment.inRoot !== segment.inRoot
          ? lastSummary.row
          : undefined;
      if (repeats) originals.set(row.id, repeats.id);
      else shown.push(row.id);
      lastSummary = { row, segment };

      const tail = copiedTail(rows, row.summary === 'merged' ? at : at + 1, told);
      if (row.summary === 'merged' && tail.length === 0) told.push(row);
      if (row.summary === 'alone' || tail.length === 0) next++;
      drop(tail);
    }
    keepUntil(rows.length);
  }
  return { shown, originals };
}

/** The longest end of `rows` that repeats the chat's opening. `earlier` rows of the chat come before `rows`. */
function copiedHead(rows: OutlineRow[], opening: OutlineRow[], earlier: number): Pair[] {
  for (let length = Math.min(MAX_HEAD, rows.length, Math.floor((earlier + rows.length) / 2)); length > 0; length--) {
    const pairs = rows.slice(-length).flatMap((row, index): Pair[] => {
      const original = opening[index];
      return original?.print === row.print ? [[row, original]] : [];
    });
    if (pairs.length === length) return pairs;
  }
  return [];
}

/** The longest run of `rows` from `start` on that repeats the end of what was told. */
function copiedTail(rows: OutlineRow[], start: number, told: OutlineRow[]): Pair[] {
  let best: Pair[] = [];
  let bestScore = 0;
  for (let from = told.length - 1; from >= 0; from--) {
    if (!isSame(rows[start], told[from])) continue;
    const pairs: Pair[] = [];
    let flaws = 0;
    for (let at = from; flaws <= MAX_FLAWS; at++) {
      const row = rows[start + pairs.length];
      const original = told[at];
      if (!original) break;
      if (!row) {
        // The copy ends early where only the other session went on. One row that merely recurs is no such case.
        if (pairs.length < 3) flaws += told.length - at;
        break;
      }
      const same = isSame(row, original);
      const altered = row.print[0] === original.print[0] && isSame(rows[start + pairs.length + 1], told[at + 1]);
      if (same || altered) pairs.push([row, original]);
      if (!same) flaws++;
    }
    const score = pairs.length - 2 * flaws;
    if (flaws <= MAX_FLAWS && score > bestScore) [best, bestScore] = [pairs, score];
  }
  return best;
}

function isSame(row: OutlineRow | undefined, original: OutlineRow | undefined): boolean {
  if (!row || !original) return false;
  return row.summary === 'merged' ? row.print[0] === original.print[0] : row.print === original.print;
}
