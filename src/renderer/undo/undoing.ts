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
const useUnderWay = create<Record<string, Direction | 'choosing' | null>>(() => ({}));

/** What the main process has been asked for and has not answered. It publishes an undo only once it has read the set. */
export function useAwaited(chatId: string): Direction | null {
  return useUnderWay(({ [chatId]: phase = null }) => (phase === 'choosing' ? null : phase));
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
  const choices = new Map<string, ConflictChoice>();
  const ask = (): Promise<UndoResult> => {
    useUnderWay.setState({ [chatId]: direction });
    return request({ chatId, choices: [...choices] });
  };
  try {
    let result = await ask();
    while (result.type === 'conflicts') {
      useUnderWay.setState({ [chatId]: 'choosing' });
      const question = { direction, conflicts: result.conflicts, isAgain: choices.size > 0 };
      const chosen = await askAboutConflicts(chat, question);
      if (!chosen) return false;
      for (const [key, choice] of chosen) choices.set(key, choice);
      result = await ask();
    }
    if (result.type === 'done') toast(reportOf(direction, result.files, [...choices.values()]));
    return result.type === 'done';
  } finally {
    useUnderWay.setState({ [chatId]: null });
  }
}

const DID: Record<Direction, string> = { undo: 'Undid', redo: 'Redid', 'take-back': 'Took back' };

function reportOf(direction: Direction, files: number, choices: ConflictChoice[]): string {
  const kept = choices.filter((choice) => choice === 'skip').length;
  if (files === 0) return 'No file was changed';
  const did = `${DID[direction]} the changes to ${counted(files, 'file')}`;
  return kept === 0 ? did : `${did}, and kept ${counted(kept, 'file as it is', 'files as they are')}`;
}
