import type { ChangeTarget } from '#shared/changes';
import type { LineRange, Side } from './comparison';
import { hasHunks, isUndone } from './file-facts';
import type { Layout } from './layout';
import { headerKeyOf, type LineRow, type Row } from './rows';

export type Direction = 1 | -1;
export type Stride = 'line' | 'hunk' | 'file';

/** The row that keys act on. */
export interface Cursor {
  key: string;
  /** Where it goes if its row does, as a comment or a fold can. */
  above: string;
  /** Set where it came for a hunk, to a file that was not read yet. */
  seeks?: Direction;
}

export function cursorAt({ rows }: Layout, index: number, seeks?: Direction): Cursor {
  const [row, above = row] = [rows[index], rows[index]?.type === 'header' ? undefined : rows[index - 1]];
  return { key: row?.key ?? '', above: above?.key ?? '', seeks: row?.type === 'pending' ? seeks : undefined };
}

export function cursorIndex(layout: Layout, { key, above, seeks }: Cursor): number {
  const own = layout.indexOf(key);
  if (own >= 0) return own;
  const header = layout.indexOf(headerKeyOf(key));
  if (header < 0) return 0;
  if (seeks) return step(layout, seeks === 1 ? header : layout.boundsOf(header)[1], 'hunk', seeks);
  return Math.max(header, layout.indexOf(above));
}

/** The next row to stop at, or the same one at the end of the list. */
export function step({ rows }: Layout, from: number, stride: Stride, direction: Direction): number {
  for (let index = from + direction; index >= 0 && index < rows.length; index += direction) {
    const row = rows[index];
    if (row && isStop(row, rows[index + 1], stride)) return index;
  }
  return from;
}

function isStop(row: Row, next: Row | undefined, stride: Stride): boolean {
  switch (row.type) {
    case 'uncovered':
      return true;
    case 'end':
      return false;
    case 'header':
      return stride !== 'hunk' || next?.type === 'end';
    case 'line':
      return stride === 'line' || (stride === 'hunk' && row.startsHunk);
    case 'pending':
    case 'whole':
      return stride !== 'file';
    case 'fold':
    case 'comment':
      return stride === 'line';
  }
}

/** The line rows from one row to another, as far as they are in the file of the first. */
export function linesBetween(layout: Layout, anchor: number, head: number): LineRow[] {
  const [header, end] = layout.boundsOf(anchor);
  const [from, to] = [Math.max(header, Math.min(anchor, head)), Math.min(end, Math.max(anchor, head))];
  return layout.rows.slice(from, to + 1).filter((row) => row.type === 'line');
}

/**
 * The lines that a comment on these rows is about. Side by side, the reader has picked a side. Otherwise it is the
 * newer text, unless all that changed among them was removed.
 */
export function rangeOf(rows: LineRow[], picked: Side | null): (LineRange & { side: Side }) | null {
  const changed = rows.filter(({ edit }) => edit !== null);
  const wanted = picked ?? (changed.length > 0 && changed.every(({ after }) => after === null) ? 'before' : 'after');
  for (const side of [wanted, wanted === 'after' ? 'before' : 'after'] as const) {
    const numbers = rows.flatMap((row) => row[side] ?? []);
    const [from, to] = [numbers[0], numbers.at(-1)];
    if (from !== undefined && to !== undefined) return { side, from, to };
  }
  return null;
}

/** What undoing or redoing at a row takes: its hunk, or at a header its file. Null where there is nothing to do. */
export function targetAt(row: Row, action: 'undo' | 'redo'): Omit<ChangeTarget, 'setId'> | null {
  const { file } = row;
  if (!file || row.type === 'comment' || row.type === 'pending') return null;
  if ((row.type === 'line' || row.type === 'fold') && hasHunks(file)) {
    // A file that was undone as a whole comes back only as a whole.
    if (action === 'redo' && file.undone === 'all')
      return row.hunk && row.comparison.hunks.length === 1 ? { file: file.key } : null;
    const edits = row.hunk?.edits.filter((edit) => isUndone(file, edit) === (action === 'redo')) ?? [];
    return edits.length > 0 ? { file: file.key, edits, version: file.version } : null;
  }
  const isPossible = action === 'undo' ? file.undone !== 'all' : file.undone === 'all' || file.undone.length > 0;
  return isPossible ? { file: file.key } : null;
}

/** The line of the file as the turn left it that is nearest to a row: at or below it, else above. */
export function lineNear(layout: Layout, index: number): number | undefined {
  const [header, end] = layout.boundsOf(index);
  const isHeader = index === header;
  const hasLine = (row: Row): row is LineRow => row.type === 'line' && row.after !== null;
  const below = layout.rows.slice(index, end).filter(hasLine);
  const row = (isHeader ? below.find(({ edit }) => edit !== null) : undefined) ?? below[0];
  return (row ?? layout.rows.slice(header, index).findLast(hasLine))?.after ?? undefined;
}
