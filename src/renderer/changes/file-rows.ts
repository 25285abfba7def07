import type { Edit, ListedFile } from '#shared/changes';
import { CONTEXT_LINES } from '../output/diff-lines';
import type { Comparison, Hunk, LineRange } from './comparison';
import { hasHunks } from './file-facts';
import { type CommentPlace, type FileRow, hasBody, LineRow, type Reading, rowKey } from './rows';

/** All that the rows of a file depend on. */
export interface FileShape {
  file: ListedFile;
  reading: Reading | undefined;
  isOpen: boolean;
  isSplit: boolean;
  /** Unchanged lines that the reader has asked for, by their numbers in the newer text. */
  unfolded: LineRange[];
  comments: CommentPlace[];
}

/** How many lines one step shows at each end of a long fold. */
const UNFOLD_STEP = 20;

export function isLongFold({ from, to }: LineRange): boolean {
  return to - from + 1 > 3 * UNFOLD_STEP;
}

/** What a click on a fold shows: all of a short one, and of a long one the ends that meet other lines. */
export function unfoldStep(hidden: LineRange, lineCount: number): LineRange[] {
  if (!isLongFold(hidden)) return [hidden];
  const { from, to } = hidden;
  return [
    ...(from > 1 ? [{ from, to: from + UNFOLD_STEP - 1 }] : []),
    ...(to < lineCount ? [{ from: to - UNFOLD_STEP + 1, to }] : []),
  ];
}

export function fileRows(shape: FileShape): FileRow[] {
  const { file, isOpen } = shape;
  return [
    { type: 'header', key: rowKey(file.key, 'header'), file, isOpen },
    ...(isOpen && hasBody(file) ? bodyRows(shape) : []),
    { type: 'end', key: rowKey(file.key, 'end'), file },
  ];
}

function bodyRows(shape: FileShape): FileRow[] {
  const { file, reading, comments } = shape;
  if (!reading) return [{ type: 'pending', key: rowKey(file.key, 'pending'), file }];
  if (reading.type !== 'text') return [{ type: 'whole', key: rowKey(file.key, reading.type), file, reading }];
  const rows = new TextRows(shape, reading.comparison).build();
  return comments.length === 0 ? rows : withComments(rows, shape, reading.comparison);
}

/** A comment on lines that the file no longer has goes last. */
function withComments(rows: FileRow[], { file, comments }: FileShape, comparison: Comparison): FileRow[] {
  const places = Map.groupBy(
    comments,
    ({ side, to }) => rows.find((row) => row.type === 'line' && row[side] === to) ?? rows.at(-1),
  );
  return rows.flatMap((row) => [
    row,
    ...(places.get(row) ?? []).map(({ id }): FileRow => ({
      type: 'comment',
      key: rowKey(file.key, id),
      file,
      id,
      comparison,
    })),
  ]);
}

/** Walks down both texts at once. */
class TextRows {
  readonly #rows: FileRow[] = [];
  /** How many lines of each text are behind. */
  #before = 0;
  #after = 0;

  constructor(
    private readonly shape: FileShape,
    private readonly comparison: Comparison,
  ) {}

  build(): FileRow[] {
    const { edits, hunks, lines } = this.comparison;
    for (const hunk of hunks) {
      for (const [nth, index] of hunk.edits.entries()) {
        const edit = edits[index];
        if (!edit) continue;
        if (nth === 0) this.#gap(Math.max(0, edit.newStart - CONTEXT_LINES), hunk);
        this.#unchanged(edit.newStart, hunk);
        this.#changed(edit, index, hunk);
      }
      this.#unchanged(Math.min(this.#after + CONTEXT_LINES, lines.after.length), hunk);
    }
    this.#gap(lines.after.length, null);
    return this.#rows;
  }

  /** The lines between hunks. The last fold among them also heads the next hunk. */
  #gap(end: number, next: Hunk | null): void {
    const { file, unfolded, comments } = this.shape;
    const shift = this.#after - this.#before;
    const commented = comments.map(({ side, from, to }) =>
      side === 'after' ? { from, to } : { from: from + shift, to: to + shift },
    );
    const folds = without({ from: this.#after + 1, to: end }, [...unfolded, ...commented]);
    const fold = (hidden: LineRange | null, fromLast: number): void => {
      const key = rowKey(file.key, `fold ${next?.edits[0] ?? 'last'} ${fromLast}`);
      const hunk = fromLast === 0 ? next : null;
      this.#rows.push({ type: 'fold', key, file, comparison: this.comparison, hidden, hunk });
    };
    for (const [index, hidden] of folds.entries()) {
      this.#unchanged(hidden.from - 1, null);
      fold(hidden, folds.length - 1 - index);
      [this.#before, this.#after] = [hidden.to - shift, hidden.to];
    }
    this.#unchanged(end, null);
    if (folds.length === 0 && next && hasHunks(file)) fold(null, 0);
  }

  #unchanged(end: number, hunk: Hunk | null): void {
    while (this.#after < end) this.#line(++this.#before, ++this.#after, null, hunk);
  }

  #changed({ oldCount, newCount }: Edit, edit: number, hunk: Hunk): void {
    const first = this.#rows.length;
    if (this.shape.isSplit) {
      for (let index = 0; index < Math.max(oldCount, newCount); index++)
        this.#line(index < oldCount ? ++this.#before : null, index < newCount ? ++this.#after : null, edit, hunk);
    } else {
      for (let index = 0; index < oldCount; index++) this.#line(++this.#before, null, edit, hunk);
      for (let index = 0; index < newCount; index++) this.#line(null, ++this.#after, edit, hunk);
    }
    const row = this.#rows[first];
    if (row?.type === 'line') row.startsHunk = edit === hunk.edits[0];
  }

  #line(before: LineRow['before'], after: LineRow['after'], edit: number | null, hunk: Hunk | null): void {
    this.#rows.push(new LineRow(this.shape.file, this.comparison, before, after, edit, hunk));
  }
}

/** The parts of a range that none of the others covers. */
function without(whole: LineRange, others: LineRange[]): LineRange[] {
  const parts: LineRange[] = [];
  let { from } = whole;
  for (const other of others.toSorted((a, b) => a.from - b.from)) {
    parts.push({ from, to: Math.min(other.from - 1, whole.to) });
    from = Math.max(from, other.to + 1);
  }
  return [...parts, { from, to: whole.to }].filter((part) => part.from <= part.to);
}
