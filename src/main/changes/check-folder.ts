import type { Conflict } from '#shared/changes';
import { isSameVersion, type Occupant, type Replacement } from '#main/host/tree';
import { pathOf } from './keys';
import { isLink } from './modes';
import type { Difference, Repository } from './repository';

export interface FolderCheck {
  /** For each path that is at one of its two versions, from that one to `after`. */
  replacements: Replacement[];
  /** The other paths. What stands there is in neither snapshot, so nothing could bring it back. */
  conflicts: Conflict[];
}

/** Compares the files on disk with both ends of these differences. */
export async function checkFolder(
  { host, folder }: Pick<Repository, 'host' | 'folder'>,
  differences: Difference[],
  signal: AbortSignal,
): Promise<FolderCheck> {
  const keys = differences.map(({ key }) => key);
  return compare(differences, keys.length === 0 ? [] : await host.examine(folder, keys, signal));
}

export function compare(differences: Difference[], occupants: (Occupant | null)[]): FolderCheck {
  const byKey = new Map(differences.map((difference) => [difference.key, difference]));
  const check: FolderCheck = { replacements: [], conflicts: [] };
  for (const [index, { key, before, after }] of differences.entries()) {
    const occupant = occupants[index] ?? null;
    // Where letter case is ignored, `a` finds the file `A`. That is another file only if both names are in play.
    const isItself =
      occupant && (occupant.key === key || (depthOf(occupant.key) === depthOf(key) && !byKey.has(occupant.key)));
    const present = isItself ? occupant : null;
    const obstacle = after && occupant && !isItself && byKey.get(occupant.key)?.after !== null ? occupant : null;
    const from = [after, before].find((version) => isSameVersion(present, version));
    if (from !== undefined && !obstacle) {
      check.replacements.push({ key, from, to: after });
    } else {
      const reason = obstacle ? inTheWay(key, obstacle) : unknownContents(present, before !== null);
      check.conflicts.push({ key, path: pathOf(key), reason, canOverwrite: false });
    }
  }
  return check;
}

/** Words for a path where no file can be put, because of a file above it or below it. */
export function inTheWay(key: string, other: { key: string; mode: number }): string {
  if (depthOf(other.key) > depthOf(key)) return `is a folder now, which holds ${pathOf(other.key)}`;
  return `cannot be put back, as ${pathOf(other.key)} is a ${isLink(other.mode) ? 'link' : 'file'} now`;
}

function unknownContents(present: Occupant | null, wasCovered: boolean): string {
  if (!present) return 'was deleted or moved since';
  if (present.blob === null) return 'is now something that cannot be read';
  return wasCovered
    ? 'has changes that no snapshot holds'
    : 'is now a file that no snapshot holds, such as an ignored, secret or very large one';
}

function depthOf(key: string): number {
  return key.split('/').length;
}
