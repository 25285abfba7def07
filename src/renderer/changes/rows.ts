import type { ListedFile } from '#shared/changes';
import type { Failure } from '#shared/failure';
import type { Comparison, Hunk, LineRange, Side } from './comparison';
import type { UncoveredEdit } from './scopes';

/** What reading a file gave. */
export type Reading =
  | { type: 'text'; comparison: Comparison }
  | { type: 'image'; before: string | null; after: string | null }
  | { type: 'binary' }
  | { type: 'failed'; failure: Failure };

/** As much of a comment as places it. */
export interface CommentPlace extends LineRange {
  id: string;
  path: string;
  side: Side;
}

interface OfFile {
  /** Unique in the list, and the same for as long as the row stands for the same thing. */
  key: string;
  file: ListedFile;
}

/** There can be a hundred thousand, so one holds no text. */
export class LineRow implements OfFile {
  readonly type = 'line';
  /** It is the first changed line of its hunk. */
  startsHunk = false;

  constructor(
    readonly file: ListedFile,
    readonly comparison: Comparison,
    /** The number of its line on each side that it shows. */
    readonly before: number | null,
    readonly after: number | null,
    /** Null for an unchanged line. */
    readonly edit: number | null,
    /** Null for a line that was unfolded. */
    readonly hunk: Hunk | null,
  ) {}

  /** Unique in its file. */
  get id(): number {
    return this.after ?? -(this.before ?? 0);
  }

  get key(): string {
    return rowKey(this.file.key, String(this.id));
  }
}

/** Stands for unchanged lines, heads a hunk, or both. */
export interface FoldRow extends OfFile {
  type: 'fold';
  comparison: Comparison;
  hidden: LineRange | null;
  hunk: Hunk | null;
}

export type FileRow =
  | LineRow
  | FoldRow
  | (OfFile & { type: 'header'; isOpen: boolean })
  /** Holds the room of contents that are not read yet. */
  | (OfFile & { type: 'pending' })
  | (OfFile & { type: 'whole'; reading: Exclude<Reading, { type: 'text' }> })
  | (OfFile & { type: 'comment'; id: string; comparison: Comparison })
  /** The space under a file. */
  | (OfFile & { type: 'end' });

export type Row = FileRow | { type: 'uncovered'; key: string; file: null; edit: UncoveredEdit };

/** No path has a NUL, so the file can be told from the key. */
export function rowKey(fileKey: string, name: string): string {
  return `${fileKey}\0${name}`;
}

export function headerKeyOf(key: string): string {
  return rowKey(key.slice(0, key.indexOf('\0')), 'header');
}

/** NaN for the key of any other row than a line. */
export function lineIdIn(key: string): number {
  return Number(key.slice(key.indexOf('\0') + 1));
}

/** A file that was only renamed, or given another mode, or that is empty, has nothing under its header. */
export function hasBody({ lines }: ListedFile): boolean {
  return lines === null || lines.added + lines.removed > 0;
}
