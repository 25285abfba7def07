// What stands undone, worked out from a chat's undos and redos.
import type { SetRecord, UndonePart, UndoRecord } from '#main/store/change-records';
import type { ChangeSet, ChangeTarget, ListedFile } from '#shared/changes';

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
export function marksIn(
  parts: UndonePart[],
  setId: string,
): (file: Pick<ListedFile, 'key' | 'version'>) => ListedFile['undone'] {
  const byKey = Map.groupBy(
    parts.filter((part) => part.setId === setId),
    ({ keys: [key] }) => key,
  );
  return ({ key, version }) => {
    const own = (byKey.get(key) ?? []).filter((part) => part.version === version);
    return own.some(({ edits }) => !edits) ? 'all' : own.flatMap(({ edits = [] }) => edits);
  };
}

export function howMuchIsUndone(parts: UndonePart[], { id, files }: SetRecord): ChangeSet['undone'] {
  const own = parts.filter(({ setId }) => setId === id);
  if (own.length === 0) return 'none';
  return own.filter(({ edits }) => !edits).length >= files ? 'all' : 'some';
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
