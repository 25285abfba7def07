import type { ChangedFile, FileVersion } from '#shared/changes';
import type { Git } from './git';
import { pathOf } from './keys';
import { sizesOf } from './objects';
import type { Difference, Entry, Range } from './snapshot';

/** Past this many added or deleted files, only those that moved unchanged count as renamed. The search is quadratic. */
const RENAME_LIMIT = 400;

/** The counts of lines, and then a path, or for a rename nothing and two paths. A binary file has dashes. */
const ROW = /([\d-]+)\t([\d-]+)\t(?:\0([^\0]*)\0)?([^\0]*)\0/g;

export type VersionedFile = ChangedFile & { version: string };

/** `range` must differ in no path that `differences` lacks, or git could pair that path into a rename. */
export async function listFiles(
  git: Git,
  range: Range,
  differences: Difference[],
  signal: AbortSignal,
): Promise<VersionedFile[]> {
  if (differences.length === 0) return [];
  const blobs = differences.flatMap(({ before, after }) => [before?.blob ?? [], after?.blob ?? []].flat());
  const [output, sizes] = await Promise.all([
    git.bytes(['diff-tree', '-r', '-z', '--numstat', '-M', `-l${RENAME_LIMIT}`, range.before, range.after], signal),
    sizesOf(git, [...new Set(blobs)], signal),
  ]);
  const rows = new Map<string, { from: string | undefined; lines: ChangedFile['lines'] }>();
  for (const [, added, removed, from, key = ''] of output.toString('latin1').matchAll(ROW)) {
    rows.set(key, { from, lines: added === '-' ? null : { added: Number(added), removed: Number(removed) } });
  }
  const byKey = new Map(differences.map((difference) => [difference.key, difference]));
  const sources = new Set([...rows.values()].map(({ from }) => from));
  const versionOf = (entry: Entry | null): FileVersion | null =>
    entry && { mode: entry.mode, size: sizes.get(entry.blob) ?? 0 };

  return differences
    .filter(({ key }) => !sources.has(key))
    .map(({ key, after }) => {
      const { from, lines } = rows.get(key) ?? { lines: { added: 0, removed: 0 } };
      const before = byKey.get(from ?? key)?.before ?? null;
      return {
        key,
        path: pathOf(key),
        ...(from === undefined ? {} : { renamedFrom: { key: from, path: pathOf(from) } }),
        before: versionOf(before),
        after: versionOf(after),
        lines,
        version: [before, after].map((entry) => (entry ? `${entry.blob}:${entry.mode}` : '')).join('..'),
      };
    });
}

/** The two entries that a listed file's version names. */
export function entriesOf({ version }: VersionedFile): (Entry | null)[] {
  return version.split('..').map((side) => {
    const [blob, mode] = side.split(':');
    return blob ? { blob, mode: Number(mode) } : null;
  });
}
