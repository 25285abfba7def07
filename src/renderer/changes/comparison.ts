import type { Edit, FileContents } from '#shared/changes';
import { CONTEXT_LINES, type DiffLine, splitLines, toLine } from '../output/diff-lines';
import { changedWords, type Stretch } from '../output/diff-words';

export type Side = 'before' | 'after';

/** Lines by their numbers, which count from 1. Both ends are included. */
export interface LineRange {
  from: number;
  to: number;
}

/** Edits so close that their unchanged lines would touch. They are undone together. */
export interface Hunk {
  /** Indexes into the file's edits. */
  edits: number[];
  /** Where its changes are in the newer text. */
  lines: LineRange;
}

/** More lines than this, with no partner each, have too many words to compare. */
const MAX_COMPARED_LINES = 200;

/** The two texts of a file. A line is looked at only when it is drawn, so a huge file costs little more than its split. */
export class Comparison {
  readonly lines: Record<Side, string[]>;
  readonly edits: Edit[];
  readonly hunks: Hunk[];
  readonly hasMixedEndings: boolean;
  readonly #words = new Map<string, Stretch[]>();

  constructor({ before, after, edits }: Extract<FileContents, { type: 'text' }>) {
    this.lines = { before: splitLines(before), after: splitLines(after) };
    this.edits = edits;
    this.hunks = hunksOf(edits, this.lines.after.length);
    this.hasMixedEndings = [/\r\n/, /(?<!\r)\n/].every((ending) => ending.test(before) || ending.test(after));
  }

  line(side: Side, number: number, isChanged = false): DiffLine {
    return toLine(isChanged ? (side === 'before' ? '-' : '+') : ' ', this.lines[side][number - 1] ?? '');
  }

  quote(side: Side, { from, to }: LineRange): string {
    return numbersIn({ from, to })
      .map((number) => this.line(side, number).text)
      .join('\n');
  }

  /** The changed words of one line of an edit. */
  words(editIndex: number, side: Side, number: number): Stretch[] | undefined {
    const edit = this.edits[editIndex];
    if (!edit || this.#words.has(side + number)) return this.#words.get(side + number);
    const { oldStart, oldCount, newStart, newCount } = edit;
    const offset = number - 1 - (side === 'before' ? oldStart : newStart);
    if (oldCount === newCount)
      this.#compare({ oldStart: oldStart + offset, oldCount: 1, newStart: newStart + offset, newCount: 1 });
    else if (oldCount + newCount <= MAX_COMPARED_LINES) this.#compare(edit);
    return this.#words.get(side + number);
  }

  #compare({ oldStart, oldCount, newStart, newCount }: Edit): void {
    const linesOf = (side: Side, start: number, count: number): [string, DiffLine][] =>
      numbersIn({ from: start + 1, to: start + count }).map((number) => [side + number, this.line(side, number, true)]);
    const lines = [...linesOf('before', oldStart, oldCount), ...linesOf('after', newStart, newCount)];
    const words = changedWords(lines.map(([, line]) => line));
    for (const [key, line] of lines) this.#words.set(key, words.get(line) ?? []);
  }
}

function numbersIn({ from, to }: LineRange): number[] {
  return Array.from({ length: Math.max(0, to - from + 1) }, (_, index) => from + index);
}

function hunksOf(edits: Edit[], lineCount: number): Hunk[] {
  const hunks: Hunk[] = [];
  let end = -Infinity;
  for (const [index, { newStart, newCount }] of edits.entries()) {
    const from = Math.max(1, Math.min(newStart + 1, lineCount));
    const to = Math.max(from, newStart + newCount);
    const last = hunks.at(-1);
    if (last && newStart - end <= 2 * CONTEXT_LINES) {
      last.edits.push(index);
      last.lines.to = to;
    } else hunks.push({ edits: [index], lines: { from, to } });
    end = newStart + newCount;
  }
  return hunks;
}
