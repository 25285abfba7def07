// A later Hermes says which rows are one message: they share a `message_uid`, or a `display_order` in their session.
// The first of them is shown, since a compaction shortens the results that it copies.
//
//   id  order  shown by Hermes  content      result
//   1   1      yes              user: One    shown
//   2   2      yes              reply: Uno   shown
//   3   3      no               user: Two    not read: the original of a kept row
//   4   1      yes              user: One    a copy of 1
//   5   5      yes              the summary  shown
//   6   6      yes              user: Two    shown

import { type Copies, findCopies, type OutlineRow, type Segment } from './copies';

/** The rows to show and their copies: by identity where Hermes gives one, and by their place in older compactions. */
export function arrangeRows(segments: Segment[]): Copies {
  const { shown: guessed, originals } = findCopies(unmarkedStart(segments));
  const summariesOnly = new Set(guessed.filter((id) => originals.has(id)));
  const firsts = new Map<string, OutlineRow>();
  /** Each run holds neighbouring rows of one session, within which Hermes's order counts. */
  const runs: { id: number; order: number }[][] = [];

  segments.forEach(({ session, rows }, index) => {
    if (session !== segments[index - 1]?.session) runs.push([]);
    for (const row of rows) {
      const { id, uid, order } = row;
      const keys = [...(uid === '' ? [] : [uid]), ...(order === null ? [] : [`${session} ${order}`])];
      const first = keys.map((key) => firsts.get(key)).find((other) => other !== undefined);
      for (const key of keys) firsts.set(key, first ?? row);
      if (first && !originals.has(id)) {
        originals.set(id, originals.get(first.id) ?? first.id);
        if (row.summary === 'merged' && row.fingerprint !== first.fingerprint) summariesOnly.add(id);
      }
      if (!originals.has(id)) runs.at(-1)?.push({ id, order: order ?? id });
      else if (summariesOnly.has(id)) runs.at(-1)?.push({ id, order: id });
    }
  });

  const hasOrder = segments.some(({ rows }) => rows.some(({ order }) => order !== null));
  const ordered = runs.flatMap((run) => (hasOrder ? run.toSorted((a, b) => a.order - b.order) : run));
  return { shown: ordered.map(({ id }) => id), originals };
}

/**
 * The rows among which copies have to be guessed: those before the first summary that Hermes marked. From there on the
 * originals of kept rows are not read, and a guess would take a real message for a copy.
 */
function unmarkedStart(segments: Segment[]): Segment[] {
  const all = segments.flatMap(({ rows }) => rows);
  const marked = all.findIndex(({ isMarked }) => isMarked);
  const start = marked < 0 ? all : all.slice(0, marked);
  const hasIdentities = all.some(({ uid, order }) => uid !== '' || order !== null);
  if (hasIdentities && start.every(({ summary }) => summary === 'none')) return [];
  const unmarked = new Set(start);
  return segments.map((segment) => ({ ...segment, rows: segment.rows.filter((row) => unmarked.has(row)) }));
}
