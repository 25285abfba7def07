import { structuredPatch } from 'diff';
import type { FileDiff } from '#shared/transcript/model';

export interface DiffLine {
  mark: '+' | '-' | ' ' | '@';
  text: string;
}

/** Diffing costs the square of this. Beyond it the file is shown as replaced whole. */
const MAX_EDITS = 800;

const known = new WeakMap<FileDiff, DiffLine[]>();

export function diffLines(diff: FileDiff): DiffLine[] {
  const lines = known.get(diff) ?? ('patch' in diff ? patchLines(diff.patch) : compare(diff.oldText, diff.newText));
  known.set(diff, lines);
  return lines;
}

function compare(before: string, after: string): DiffLine[] {
  const patch = structuredPatch('', '', before, after, '', '', { context: 3, maxEditLength: MAX_EDITS });
  if (!patch) return [...marked('-', before), ...marked('+', after)];
  return patch.hunks.flatMap(({ lines, newStart }) => [
    ...(newStart > 1 ? [toLine(`@@ line ${newStart}`)] : []),
    ...lines.filter((line) => !line.startsWith('\\')).map(toLine),
  ]);
}

function marked(mark: DiffLine['mark'], text: string): DiffLine[] {
  return text === ''
    ? []
    : text
        .replace(/\n$/, '')
        .split('\n')
        .map((line) => ({ mark, text: line }));
}

function patchLines(patch: string): DiffLine[] {
  return patch
    .replace(/^--- .*\n\+\+\+ .*\n/, '')
    .trimEnd()
    .split('\n')
    .map(toLine);
}

function toLine(line: string): DiffLine {
  const [mark] = line;
  return mark === '+' || mark === '-' || mark === ' ' ? { mark, text: line.slice(1) } : { mark: '@', text: line };
}
