// What the model is told, with the next prompt, of undos and redos.
import { randomUUID } from 'node:crypto';
import type { UndonePart, UndoRecord } from '#main/store/change-records';
import type { Message } from '#shared/chat';
import type { ChangeLog } from './change-log';
import { undoneParts } from './undone-parts';

/** So many files are named to the model. The rest are counted. */
const NAMED_FILES = 50;

const CUT_SHORT =
  'An undo or redo of these changes was cut short. Each may or may not be in place, and the user may yet finish it or take it back:';

/** The message with what the model has not yet been told of undos. From here on it counts as told. */
export function withUndoNote(message: Message, log: ChangeLog): Message {
  const text = undoNote(log, message);
  for (const { id, isFinished, toldIn } of log.undos)
    if (isFinished && toldIn === null) log.changeUndo(id, { toldIn: message.id });
  const own = message.attachments?.filter(({ type }) => type !== 'undo-note');
  if (text !== null)
    return { ...message, attachments: [{ type: 'undo-note', id: randomUUID(), text }, ...(own ?? [])] };
  return own ? { ...message, attachments: own } : message;
}

/**
 * What the model has to be told so that it knows the files as they are, or null. It hears nothing of an undo that was
 * redone before it was told, or of files that go back with the turns that this message replaces. It does hear of a
 * later undo or redo of such a turn, since by then it may have read the files.
 */
function undoNote({ undos, sets, unfinished }: ChangeLog, { replaces }: Message): string | null {
  const forgotten = new Set(sets.flatMap(({ id, isRewound }) => (isRewound && replaces ? id : [])));
  const remembered = (records: UndoRecord[]): UndonePart[] =>
    undoneParts(records).filter(({ setId }) => !forgotten.has(setId));
  const actual = remembered(undos);
  const believed = remembered(undos.filter(({ toldIn }) => toldIn !== null));
  const titles = new Map(sets.map(({ id, title }) => [id, title]));
  const sections = [
    section('The user undid these changes of yours:', without(actual, believed), titles),
    section('The user restored these changes, which had been undone:', without(believed, actual), titles),
    section(CUT_SHORT, unfinished?.parts ?? [], titles),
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
