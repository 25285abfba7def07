// What stands undone, worked out from a chat's undos and redos.
import type { SetRecord, UndonePart, UndoRecord } from '#main/store/change-records';
import type { ChangeSet, ChangeTarget, ListedFile } from '#shared/changes';

/** So many files are named to the model. The rest are counted. */
const NAMED_FILES = 50;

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

/**
 * What the model has to be told so that it knows the files as they are, or null. It hears nothing of an undo that was
 * redone before it was told, or of a turn that it no longer remembers.
 */
export function undoNote(undos: UndoRecord[], sets: SetRecord[]): string | null {
  const forgotten = new Set(sets.flatMap(({ id, isRewound }) => (isRewound ? id : [])));
  const remembered = (records: UndoRecord[]): UndonePart[] =>
    undoneParts(records).filter(({ setId }) => !forgotten.has(setId));
  const actual = remembered(undos);
  const believed = remembered(undos.filter(({ toldIn }) => toldIn !== null));
  const titles = new Map(sets.map(({ id, title }) => [id, title]));
  const sections = [
    section('The user undid these changes of yours:', without(actual, believed), titles),
    section('The user restored these changes, which had been undone:', without(believed, actual), titles),
  ].filter((text) => text !== '');
  if (sections.length === 0) return null;
  return `${sections.join('\n')}\nRead these files again before you rely on them or edit them.`;
}

function without(parts: UndonePart[], others: UndonePart[]): UndonePart[] {
  const what = ({ setId, keys, edits }: UndonePart): string => JSON.stringify([setId, keys, edits]);
  const known = new Set(others.map(what));
  return parts.filter((part) => !known.has(what(part)));
}

/** Paths and prompts are quoted, since either may hold a line break. */
function section(heading: string, parts: UndonePart[], titles: Map<string, string>): string {
  if (parts.length === 0) return '';
  const lines = new Set(
    parts.map(({ path, edits, setId }) => {
      const title = titles.get(setId);
      const from = title ? `, from your work on ${JSON.stringify(title)}` : '';
      return `- ${JSON.stringify(path)}: ${edits ? 'some of the edits' : 'the whole change'}${from}`;
    }),
  );
  const more = lines.size > NAMED_FILES ? [`- and ${lines.size - NAMED_FILES} more files`] : [];
  return [heading, ...[...lines].slice(0, NAMED_FILES), ...more].join('\n');
}
