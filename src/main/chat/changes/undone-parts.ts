// What stands undone, worked out from a chat's undos and redos.
import type { SetRecord, UndonePart, UndoRecord } from '#main/store/change-records';
import type { ChangeSet, ChangeTarget, ListedFile } from '#shared/changes';

export type Mark = Required<Pick<ListedFile, 'undone' | 'hasNothingLeft'>>;

function idOf({ undoId, setId, keys: [key] }: UndonePart): string {
  return `${undoId} ${setId} ${key}`;
}

/** What has been undone and not redone, oldest first. */
export function undoneParts(undos: UndoRecord[]): UndonePart[] {
  const standing = new Map<string, UndonePart>();
  for (const { action, parts } of undos.filter(({ isFinished }) => isFinished)) {
    for (const part of parts) {
      if (action === 'undo') standing.set(idOf(part), part);
      else standing.delete(idOf(part));
    }
  }
  return [...standing.values()];
}

/** Gives how much of each file of a set is undone. */
export function marksIn(parts: UndonePart[], setId: string): (file: Pick<ListedFile, 'key' | 'version'>) => Mark {
  const byKey = byFile(parts, setId);
  return ({ key, version }) => markOf((byKey.get(key) ?? []).filter((part) => part.version === version));
}

export function howMuchIsUndone(parts: UndonePart[], { id, files }: SetRecord): ChangeSet['undone'] {
  const marks = [...byFile(parts, id).values()].map(markOf);
  if (marks.length === 0) return 'none';
  return marks.filter(({ hasNothingLeft }) => hasNothingLeft).length >= files ? 'all' : 'some';
}

function byFile(parts: UndonePart[], setId: string): Map<string, UndonePart[]> {
  return Map.groupBy(
    parts.filter((part) => part.setId === setId),
    ({ keys: [key] }) => key,
  );
}

/** For the parts of one file. */
function markOf(parts: UndonePart[]): Mark {
  if (parts.some(({ edits }) => !edits)) return { undone: 'all', hasNothingLeft: true };
  const undone = parts.flatMap(({ edits = [] }) => edits);
  return { undone, hasNothingLeft: parts.some(({ editCount }) => editCount === undone.length) };
}

/** An undo of a whole file is redone whole, whichever of its edits is asked for. */
export function partsIn(parts: UndonePart[], { setId, file, edits }: ChangeTarget): UndonePart[] {
  return parts.filter(
    (part) =>
      part.setId === setId &&
      (file === undefined || part.keys[0] === file) &&
      (!edits || !part.edits || part.edits.some((index) => edits.includes(index))),
  );
}
