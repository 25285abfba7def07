// The commands that undo and redo the last turn, with the background work and the reports that followed it.
import type { ChangeSet } from '#shared/changes';
import type { ChatView } from '#shared/chat';
import { isReport } from '#shared/work';
import type { ChatStore } from '../chat/chat-store';
import { toast } from '../ui/toast-store';
import { setsSince } from './sets-since';
import { redo, undo } from './undoing';

export function undoLastTurn(view: ChatView, chat: ChatStore): void {
  const why = whyNoUndo(view);
  const set = setToUndo(view);
  const failure = failureOfLastTurn(view);
  if (why !== null) toast(why, why === failure?.cause ? failure.remedy : undefined);
  else if (set) undo(chat, { setId: set.id });
}

export function redoLastTurn(view: ChatView, chat: ChatStore): void {
  const why = whyNoRedo(view);
  const set = setToRedo(view);
  if (why !== null) toast(why);
  else if (set) redo(chat, { setId: set.id });
}

export function whyNoUndo(view: ChatView): string | null {
  if (view.can.stop) return 'Wait for the reply, or stop it, before you undo.';
  if (setsOfLastTurn(view).some(({ kind, isOpen }) => kind === 'turn' && isOpen))
    return 'The last turn’s changes are still being read.';
  return setToUndo(view) ? null : (failureOfLastTurn(view)?.cause ?? 'The last turn has no changes to undo.');
}

export function whyNoRedo(view: ChatView): string | null {
  if (view.can.stop) return 'Wait for the reply, or stop it, before you redo.';
  return setToRedo(view) ? null : 'The last turn has no changes to redo.';
}

function setToUndo(view: ChatView): ChangeSet | undefined {
  return setsOfLastTurn(view).findLast(({ files, undone }) => files > 0 && undone !== 'all');
}

function setToRedo(view: ChatView): ChangeSet | undefined {
  return setsOfLastTurn(view).find(({ undone }) => undone !== 'none');
}

function failureOfLastTurn(view: ChatView): ChangeSet['failure'] | undefined {
  return setsOfLastTurn(view).find(({ failure }) => failure)?.failure;
}

function setsOfLastTurn(view: ChatView): ChangeSet[] {
  const last = view.turns.findLast(({ prompt }) => prompt && !isReport(prompt));
  return last ? setsSince(view, last.id) : [];
}
