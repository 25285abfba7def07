import { diffArrays } from 'diff';
import type { DiffLine } from './diff-lines';

/** Characters of a line, from the first up to but not including the second. */
export type Stretch = [start: number, end: number];

/** Comparing costs the product of these. Text beyond them is too unlike, or too long, for marks to help. */
const MAX_CHARS = 4000;
const MAX_EDITS = 100;

/** Where less than this share of the shorter side stays, marks would cover nearly all of it. */
const LEAST_KEPT = 0.25;

/** Chinese and Japanese have no spaces, so each of their characters counts as a word. */
const WORD = /(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{N}\p{M}_])+|[ \t]+|[^]/gu;

/** The changed words of each line that replaces, or is replaced by, a similar one. */
export function changedWords(lines: DiffLine[]): Map<DiffLine, Stretch[]> {
  const pairs = replacements(lines).flatMap(([removed, added]): [DiffLine[], DiffLine[]][] =>
    removed.length === added.length
      ? removed.map((line, index) => [[line], added.slice(index, index + 1)])
      : [[removed, added]],
  );
  return new Map(pairs.flatMap(([removed, added]) => compareWords(removed, added)));
}

/** Each run of removed lines with the run of added lines that follows it. */
function replacements(lines: DiffLine[]): [removed: DiffLine[], added: DiffLine[]][] {
  const marks = lines.map(({ mark }) => mark).join('');
  return [...marks.matchAll(/(-+)(\+*)/g)].flatMap(({ index, 1: removed = '', 2: added = '' }) => {
    const middle = index + removed.length;
    return added === '' ? [] : [[lines.slice(index, middle), lines.slice(middle, middle + added.length)]];
  });
}

function compareWords(removed: DiffLine[], added: DiffLine[]): [DiffLine, Stretch[]][] {
  const [before = '', after = ''] = [removed, added].map((side) => side.map(({ text }) => text).join('\n'));
  if (Math.max(before.length, after.length) > MAX_CHARS) {
    const [was, is] = [removed[0], added[0]];
    return was && is && removed.length + added.length === 2 ? compareEnds(was, is) : [];
  }
  const changes = diffArrays(before.match(WORD) ?? [], after.match(WORD) ?? [], { maxEditLength: MAX_EDITS });
  if (!changes) return [];
  const pieces = changes.map((change) => ({ ...change, text: change.value.join('') }));
  const kept = pieces.flatMap((piece) => (piece.added || piece.removed ? [] : [piece.text])).join('');
  if (inkOf(kept) < LEAST_KEPT * Math.min(inkOf(before), inkOf(after))) return [];
  const stretches = (side: 'added' | 'removed'): Stretch[] =>
    stretchesOf(
      pieces
        .filter((piece) => piece[side] || !(piece.added || piece.removed))
        .map((piece) => ({ text: piece.text, isChanged: piece[side] })),
    );
  return [...byLine(removed, stretches('removed')), ...byLine(added, stretches('added'))];
}

/** Marks all between the start and the end that two long lines share, which shows where to look in them. */
function compareEnds(was: DiffLine, is: DiffLine): [DiffLine, Stretch[]][] {
  const shorter = Math.min(was.text.length, is.text.length);
  let [head, tail] = [0, 0];
  while (head < shorter && was.text.codePointAt(head) === is.text.codePointAt(head)) head++;
  while (head + tail < shorter && was.text.at(-1 - tail) === is.text.at(-1 - tail)) tail++;
  if (head + tail === 0 || was.text === is.text) return [];
  return [was, is].map((line) => [line, [[head, line.text.length - tail]]]);
}

function inkOf(text: string): number {
  return text.replace(/\s/g, '').length;
}

/** Changed words with only a space between them make one stretch. */
function stretchesOf(pieces: { text: string; isChanged: boolean }[]): Stretch[] {
  const stretches: Stretch[] = [];
  let at = 0;
  for (const [index, { text, isChanged }] of pieces.entries()) {
    const last = stretches.at(-1);
    if (isChanged && last?.[1] === at - 1 && pieces[index - 1]?.text === ' ') last[1] = at + text.length;
    else if (isChanged) stretches.push([at, at + text.length]);
    at += text.length;
  }
  return stretches;
}

/** Shares out stretches of the joined lines. A line that is changed as a whole needs no mark. */
function byLine(lines: DiffLine[], stretches: Stretch[]): [DiffLine, Stretch[]][] {
  let next = 0;
  return lines.map((line) => {
    const [offset, { length }] = [next, line.text];
    next += length + 1;
    const own = stretches
      .map(([start, end]): Stretch => [Math.max(0, start - offset), Math.min(length, end - offset)])
      .filter(([start, end]) => start < end && (end - start < length || line.text.trim() === ''));
    return [line, own];
  });
}
