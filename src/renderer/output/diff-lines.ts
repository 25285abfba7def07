import { diffArrays } from 'diff';
import type { FileDiff } from '#shared/transcript/model';

export interface DiffLine {
  mark: '+' | '-' | ' ';
  text: string;
  /** Empty for a last line that has none. */
  ending: '\n' | '\r\n' | '';
  /** Set for each side that has the line, where its place in the file is known. */
  oldNumber?: number;
  newNumber?: number;
}

export interface Hunk {
  /** How many unchanged lines are left out above it, or 0 if that is not known. */
  skipped: number;
  /** What the patch says above it, such as the file or the function that it is in. */
  heading: string;
  lines: DiffLine[];
}

export interface ParsedDiff {
  hunks: Hunk[];
  /** Every line that is known, also the unchanged ones between hunks. */
  lines: DiffLine[];
  added: number;
  removed: number;
}

/** Diffing costs the square of this. Beyond it, all from the first change to the last is shown as replaced. */
const MAX_EDITS = 800;

export const CONTEXT_LINES = 3;

const known = new WeakMap<FileDiff, ParsedDiff>();

export function parseDiff(diff: FileDiff): ParsedDiff {
  const parsed = known.get(diff) ?? parse(diff);
  known.set(diff, parsed);
  return parsed;
}

function parse(diff: FileDiff): ParsedDiff {
  if ('patch' in diff) {
    const hunks = readPatch(diff.patch);
    const lines = hunks.flatMap((hunk) => hunk.lines);
    return { hunks, lines, ...count(lines) };
  }
  const lines = compare(diff.oldText, diff.newText);
  if (!diff.isFragment) numberLines(lines, 1, 1);
  return { hunks: cutIntoHunks(lines), lines, ...count(lines) };
}

function count(lines: DiffLine[]): Pick<ParsedDiff, 'added' | 'removed'> {
  const marked = (wanted: DiffLine['mark']): number => lines.filter(({ mark }) => mark === wanted).length;
  return { added: marked('+'), removed: marked('-') };
}

export function splitLines(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

export function toLine(mark: DiffLine['mark'], line: string): DiffLine {
  const ending = line.endsWith('\r\n') ? '\r\n' : line.endsWith('\n') ? '\n' : '';
  return { mark, text: line.slice(0, line.length - ending.length), ending };
}

function compare(oldText: string, newText: string): DiffLine[] {
  // A last newline that neither side has is no change, also where lines are added after that line.
  const neitherEnds = !oldText.endsWith('\n') && !newText.endsWith('\n');
  const ending = oldText.includes('\r\n') || newText.includes('\r\n') ? '\r\n' : '\n';
  const linesOf = (text: string): string[] => splitLines(neitherEnds && text !== '' ? text + ending : text);
  const [before, after] = [linesOf(oldText), linesOf(newText)];
  const changes = diffArrays(before, after, { maxEditLength: MAX_EDITS }) ?? replaceMiddle(before, after);
  return changes.flatMap(({ added, removed, value }) =>
    value.map((line) => toLine(added ? '+' : removed ? '-' : ' ', line)),
  );
}

function replaceMiddle(before: string[], after: string[]): { added?: boolean; removed?: boolean; value: string[] }[] {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return [
    { value: before.slice(0, head) },
    { removed: true, value: before.slice(head, before.length - tail) },
    { added: true, value: after.slice(head, after.length - tail) },
    { value: before.slice(before.length - tail) },
  ];
}

function numberLines(lines: DiffLine[], oldStart: number, newStart: number): void {
  let [oldNumber, newNumber] = [oldStart, newStart];
  for (const line of lines) {
    if (line.mark !== '+') line.oldNumber = oldNumber++;
    if (line.mark !== '-') line.newNumber = newNumber++;
  }
}

function cutIntoHunks(lines: DiffLine[]): Hunk[] {
  const hunks: Hunk[] = [];
  let skipped = 0;
  for (const [index, line] of lines.entries()) {
    const around = lines.slice(Math.max(0, index - CONTEXT_LINES), index + CONTEXT_LINES + 1);
    if (around.every(({ mark }) => mark === ' ')) {
      skipped++;
      continue;
    }
    if (skipped > 0 || hunks.length === 0) hunks.push({ skipped, heading: '', lines: [] });
    hunks.at(-1)?.lines.push(line);
    skipped = 0;
  }
  return hunks;
}

const HUNK_START = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,\d+)? @@(.*)/s;

/** Reads a unified diff or a `*** Begin Patch` text. Any line that is not understood becomes a heading, and so shows. */
function readPatch(patch: string): Hunk[] {
  const body = patch.replace(/^--- .*\r?\n\+\+\+ .*\r?\n/, '').replace(/(?<!\n)\n*$/, '\n');
  const hunks: (Hunk & { starts?: [old: number, new: number] })[] = [];
  let oldLinesPassed = 0;
  for (const line of splitLines(body)) {
    const [mark] = line;
    const last = hunks.at(-1);
    const [, oldStart, oldCount = '1', newStart, heading = ''] = HUNK_START.exec(line) ?? [];
    if (oldStart !== undefined) {
      // A hunk with no old lines names the line that it follows.
      const linesBefore = Number(oldStart) - (oldCount === '0' ? 0 : 1);
      const skipped = Math.max(0, linesBefore - oldLinesPassed);
      hunks.push({ skipped, heading: heading.trim(), lines: [], starts: [Number(oldStart), Number(newStart)] });
      oldLinesPassed = linesBefore + Number(oldCount);
    } else if (mark === '+' || mark === '-' || mark === ' ') {
      if (!last) hunks.push({ skipped: 0, heading: '', lines: [] });
      hunks.at(-1)?.lines.push(toLine(mark, line.slice(1)));
    } else if (line.startsWith('\\ No newline')) {
      const previous = last?.lines.at(-1);
      if (previous) previous.ending = '';
    } else if (/^\r?\n/.test(line)) {
      last?.lines.push(toLine(' ', line));
    } else if (!/^\*\*\* (?:Begin|End) Patch\s*$/.test(line)) {
      const words = line.trim().replace(/^(?:\*\*\*|@@) ?| ?@@$/g, '');
      if (words !== '' || last?.lines.length) hunks.push({ skipped: 0, heading: words, lines: [] });
    }
  }
  return hunks.map(({ starts, ...hunk }) => {
    if (starts) numberLines(hunk.lines, ...starts);
    return hunk;
  });
}
