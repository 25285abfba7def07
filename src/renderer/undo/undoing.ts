import { create } from 'zustand';
import type { ChangeTarget, ConflictChoice, UndoResult, UnfinishedUndo } from '#shared/changes';
import { counted } from '#shared/counted';
import { callChanges } from '../changes/calls';
import type { ChatStore } from '../chat/chat-store';
import { dropSecondClick } from '../permissions/second-click';
import { attempt, toast } from '../ui/toast-store';
import { askAboutConflicts } from './ask-about-conflicts';
import type { Direction } from './ConflictDialog';

type Request = (args: { chatId: string; choices: [string, ConflictChoice][] }) => Promise<UndoResult>;

/** By chat id, since an undo can wait for longer than its chat stays in view. */
const useUnderWay = create<Record<string, boolean>>(() => ({}));

/** From the click until the last answer, with the time that the user takes over conflicts. */
export function useIsUndoing(chatId: string): boolean {
  return useUnderWay((chats) => chats[chatId] ?? false);
}

export function undo(chat: ChatStore, target: ChangeTarget): void {
  attempt(run(chat, 'undo', (args) => callChanges('changes.undo', { ...args, target })));
}

export function redo(chat: ChatStore, target: ChangeTarget): void {
  attempt(run(chat, 'redo', (args) => callChanges('changes.redo', { ...args, target })));
}

/** Undoes that turn and all later ones. Gives whether it got to its end. */
export function undoSince(chat: ChatStore, turnId: string): Promise<boolean> {
  return run(chat, 'undo', (args) => callChanges('changes.undoSince', { ...args, turnId }));
}

export function recover(chat: ChatStore, { id, action }: UnfinishedUndo, how: 'finish' | 'take-back'): void {
  const direction = how === 'finish' ? action : 'take-back';
  attempt(run(chat, direction, (args) => callChanges('changes.recover', { ...args, undoId: id, how })));
}

export function cancelUndo(chat: ChatStore): void {
  attempt(callChanges('changes.cancelUndo', { chatId: chat.getState().id }));
}

async function run(chat: ChatStore, direction: Direction, request: Request): Promise<boolean> {
  const { id: chatId, changes } = chat.getState();
  // By then the button may have turned into its opposite.
  dropSecondClick();
  if (useUnderWay.getState()[chatId]) {
    if (changes.undoing?.waitsFor.length) toast(`The last ${changes.undoing.action} still waits. Cancel it first.`);
    return false;
  }
  useUnderWay.setState({ [chatId]: true });
  try {
    const choices = new Map<string, ConflictChoice>();
    let result = await request({ chatId, choices: [] });
    while (result.type === 'conflicts') {
      const question = { direction, conflicts: result.conflicts, isAgain: choices.size > 0 };
      const chosen = await askAboutConflicts(chat, question);
      if (!chosen) return false;
      for (const [key, choice] of chosen) choices.set(key, choice);
      result = await request({ chatId, choices: [...choices] });
    }
    if (result.type === 'done') toast(reportOf(direction, result.files, [...choices.values()]));
    return result.type === 'done';
  } finally {
    useUnderWay.setState({ [chatId]: false });
  }
}

const DID: Record<Direction, string> = { undo: 'Undid', redo: 'Redid', 'take-back': 'Took back' };

function reportOf(direction: Direction, files: number, choices: ConflictChoice[]): string {
  const kept = choices.filter((choice) => choice === 'skip').length;
  if (files === 0) return 'No file was changed';
  const did = `${DID[direction]} the changes to ${counted(files, 'file')}`;
  return kept === 0 ? did : `${did}, and kept ${counted(kept, 'file as it is', 'files as they are')}`;
}
