import type { Edit } from '#shared/changes';
import { type Git, lineEnded } from './git';

export type BlobPair = [before: string, after: string];

/** One set for both ways of comparing, since an undo names an edit by its place among those that were shown. */
const PATCH = ['--text', '--unified=0', '--indent-heuristic', '--no-renames', '--no-ext-diff', '--no-textconv'];

export async function editsBetween(git: Git, [before, after]: BlobPair, signal: AbortSignal): Promise<Edit[]> {
  return before === after ? [] : editsIn(await git.text(['diff', ...PATCH, before, after], signal));
}

/** Git compares many blobs in one run only as two trees, so this writes those. */
export async function editsBetweenAll(git: Git, pairs: BlobPair[], signal: AbortSignal): Promise<Edit[][]> {
  if (pairs.length === 0) return [];
  const sides = [0, 1].map((side) => lineEnded(pairs.map((pair, index) => `100644 blob ${pair[side]}\t${index}`)));
  const trees = await git.text(['mktree', '--batch'], signal, { input: lineEnded(sides) });
  const output = await git.text(['diff-tree', ...PATCH, ...trees.split('\n')], signal);
  const patches = new Map(`\n${output}`.split('\ndiff --git a/').map((patch) => [parseInt(patch), patch]));
  return pairs.map((_pair, index) => editsIn(patches.get(index) ?? ''));
}

function editsIn(patch: string): Edit[] {
  // Only \n ends a line here. With the `m` flag, `^` would match after a \r in the file too.
  return [...patch.matchAll(/\n@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/g)].map(
    ([, oldLine, oldLines = '1', newLine, newLines = '1']) => ({
      oldStart: startOf(oldLine, oldLines),
      oldCount: Number(oldLines),
      newStart: startOf(newLine, newLines),
      newCount: Number(newLines),
    }),
  );
}

/** A patch counts from 1, and names the line before a side that has none. */
function startOf(line: string | undefined, count: string): number {
  return Number(line) - (count === '0' ? 0 : 1);
}
