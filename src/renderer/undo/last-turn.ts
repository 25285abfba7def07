// The commands that undo and redo the last turn, with the background work and the reports that followed it.
import type { ChangeSet } from '#shared/changes';
import type { ChatView } from '#shared/chat';
import { isReport } from '#shared/work';
import type { ChatStore } from '../chat/chat-store';
import { toast } from '../ui/toast-store';
import { setsSince } from './sets-since';
import { redo, undo } from './undoing';

export function undoLastTurn(view: ChatView, chat: ChatStore): void {
  const sets = setsOfLastTurn(view);
  const set = sets.findLast(({ files, undone }) => files > 0 && undone !== 'all');
  const failure = sets.find((each) => each.failure)?.failure;
  if (view.can.stop) toast('Wait for the reply, or stop it, before you undo.');
  else if (sets.some(({ kind, isOpen }) => kind === 'turn' && isOpen))
    toast('The last turn’s changes are still being read.');
  else if (set) undo(chat, { setId: set.id });
  else if (failure) toast(failure.cause, failure.remedy);
  else toast('The last turn has no changes to undo.');
}

export function redoLastTurn(view: ChatView, chat: ChatStore): void {
  const set = setsOfLastTurn(view).find(({ undone }) => undone !== 'none');
  if (view.can.stop) toast('Wait for the reply, or stop it, before you redo.');
  else if (set) redo(chat, { setId: set.id });
  else toast('The last turn has no changes to redo.');
}

function setsOfLastTurn(view: ChatView): ChangeSet[] {
  const last = view.turns.findLast(({ prompt }) => prompt && !isReport(prompt));
  return last ? setsSince(view, last.id) : [];
}
