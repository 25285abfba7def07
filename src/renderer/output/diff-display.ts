import type { Span } from '../markdown/highlight-worker';
import type { DiffLine, Hunk, ParsedDiff } from './diff-lines';
import type { Stretch } from './diff-words';

/** How much of a line is drawn until the reader asks for the rest. */
export const LINE_CHARS = 2000;

/** How much of a long line is drawn before its first change. */
const LEAD_CHARS = 200;

/** What one page of a diff holds at most. */
const PAGE_LINES = 500;
const PAGE_CHARS = 60_000;

/** The most code of one side that goes to the highlighter, which does one thing at a time. */
export const HIGHLIGHTED_CHARS = 150_000;

/** The hunks, or the start of one, that fit so many pages, and how many lines are left. A heading counts as a line. */
export function firstPages(hunks: Hunk[], pages: number): { shown: Hunk[]; left: number } {
  let [lines, chars] = [pages * PAGE_LINES, pages * PAGE_CHARS];
  const fits = (text: string): boolean => lines-- > 0 && (chars -= Math.min(text.length, LINE_CHARS)) >= 0;
  const shown: Hunk[] = [];
  for (const hunk of hunks) {
    if (hunk.heading !== '' && !fits(hunk.heading)) break;
    const cut = hunk.lines.findIndex(({ text }) => !fits(text));
    shown.push(cut === -1 ? hunk : { ...hunk, lines: hunk.lines.slice(0, cut) });
    if (cut !== -1) break;
  }
  return { shown, left: lengthOf(hunks) - lengthOf(shown) };
}

function lengthOf(hunks: Hunk[]): number {
  return hunks.reduce((sum, { heading, lines }) => sum + lines.length + (heading === '' ? 0 : 1), 0);
}

/**
 * The lines to highlight for the side that lacks the lines marked `without`. They start at the top of the file, since
 * a comment or a string may open above a hunk. In a file too long for that, they are those of the hunks.
 */
export function sideOf({ lines, hunks }: ParsedDiff, without: '+' | '-'): DiffLine[] {
  const inHunks = hunks.flatMap((hunk) => hunk.lines);
  const fromTop = lines.slice(0, lines.findLastIndex((line) => line === inHunks.at(-1)) + 1);
  const [whole = [], partial = []] = [fromTop, inHunks].map((side) => side.filter(({ mark }) => mark !== without));
  const start = highlightable(whole);
  return start.length === whole.length ? start : highlightable(partial);
}

function highlightable(lines: DiffLine[]): DiffLine[] {
  let chars = 0;
  return lines.filter(({ text }) => (chars += text.length + 1) <= HIGHLIGHTED_CHARS);
}

export function hasMixedEndings({ lines }: ParsedDiff): boolean {
  return lines.some(({ ending }) => ending === '\n') && lines.some(({ ending }) => ending === '\r\n');
}

/** What to say of a changed line's end, which would otherwise not show. */
export function endingNote({ mark, ending }: DiffLine, isMixed: boolean): string {
  if (mark === ' ') return '';
  if (ending === '') return 'No newline at the end';
  if (!isMixed) return '';
  return ending === '\n' ? 'LF' : 'CRLF';
}

/** All bytes that are not UTF-8 read as one character, so two lines that differ in them look the same. */
export function encodingNote({ mark, text }: DiffLine): string {
  return mark !== ' ' && text.includes('\uFFFD') ? 'May not be UTF-8' : '';
}

/** Cuts a line into runs that are changed or not, each with its colours. The characters are always the line's own. */
export function runsOf(text: string, spans: Span[], changed: Stretch[]): { isChanged: boolean; spans: Span[] }[] {
  let at = 0;
  const coloured = spans.map(([{ length }, color]) => ({ start: at, end: (at += length), color }));
  coloured.push({ start: at, end: text.length, color: null });
  const edges = [0, ...changed.flat(), text.length];
  return edges
    .slice(1)
    .map((to, index) => ({
      isChanged: index % 2 === 1,
      spans: coloured
        .map(({ start, end, color }): Span => [
          text.slice(Math.max(start, edges[index] ?? 0), Math.min(end, to)),
          color,
        ])
        .filter(([piece]) => piece !== ''),
    }))
    .filter((run) => run.spans.length > 0);
}

/** The part of a line that is drawn at first: its start, or of a long one the stretch around its first change. */
export function firstWindow(length: number, changed: Stretch[]): Stretch {
  const first = changed[0]?.[0] ?? 0;
  const start = length <= LINE_CHARS || first < LINE_CHARS - LEAD_CHARS ? 0 : first - LEAD_CHARS;
  return [start, Math.min(length, start + LINE_CHARS)];
}
