import { type ChangedFile, type ChangeSet, type ListedFile, totalsOf, WHOLE_CHAT } from '#shared/changes';
import type { Platform } from '#shared/platform';
import type { FileDiff } from '#shared/transcript/model';
import { shortPath } from '../files/file-labels';
import { parseDiff } from '../output/diff-lines';

export interface FileEntry {
  name: string;
  lines: ChangedFile['lines'];
  isUndone: boolean;
  /** Where the Changes tab has it, and under which path. */
  scope: string;
  path: string;
}

interface Sources {
  /** The whole chat's net change, and the sets as they were when that was listed. */
  listed: ListedFile[];
  sets: ChangeSet[];
  edits: { turnId: string; diffs: FileDiff[] }[];
  folder: string | null;
  platform?: Platform;
}

/** Each file once. The snapshots have the last word, and the edit tools add what no snapshot has, or has yet. */
export function changedFiles({ listed, sets, edits, folder, platform = 'linux' }: Sources): FileEntry[] {
  const entries = new Map<string, FileEntry>();
  const add = (scope: string, path: string, lines: FileEntry['lines'], isUndone = false): void => {
    const name = shortPath(path, folder, platform);
    if (!entries.has(name)) entries.set(name, { name, lines, isUndone, scope, path });
  };
  for (const { path, lines, undone } of listed) add(WHOLE_CHAT, path, lines, undone === 'all');

  const ofTurn = new Map(sets.flatMap((set) => (set.kind === 'turn' ? [[set.turnId, set]] : [])));
  const uncovered = edits.flatMap(({ turnId, diffs }) => {
    const set = ofTurn.get(turnId);
    const isCovered = ({ path }: FileDiff): boolean =>
      set !== undefined && !set.isOpen && !set.failure && !set.omitted.some((omitted) => omitted.path === path);
    return diffs.filter((diff) => !isCovered(diff)).map((diff) => ({ scope: set?.id ?? turnId, diff }));
  });
  for (const same of Map.groupBy(uncovered, ({ diff }) => shortPath(diff.path, folder, platform)).values()) {
    const last = same.at(-1);
    if (last) add(last.scope, last.diff.path, totalsOf(same.map(({ diff }) => ({ lines: parseDiff(diff) }))));
  }
  for (const { id, omitted } of sets) for (const { path } of omitted) add(id, path, null);
  return [...entries.values()];
}
