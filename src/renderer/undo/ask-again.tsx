import type { ChatView } from '#shared/chat';
import { keepsWork } from '#shared/transcript/keeps-work';
import type { Turn } from '#shared/transcript/model';
import { callChanges } from '../changes/calls';
import { callChat } from '../chat/calls';
import { ChatContext, type ChatStore } from '../chat/chat-store';
import { dropSecondClick } from '../permissions/second-click';
import { askInDialog } from '../ui/ask-in-dialog';
import { late } from '../ui/late';
import { attempt, toast } from '../ui/toast-store';
import type { FilesChoice } from './AskAgainDialog';
import { mayPutBack, setsSince } from './sets-since';
import { undoSince } from './undoing';

const AskAgainDialog = late(() => import('./AskAgainDialog'));

/** After this long the dialog opens, and waits for the list in plain sight. */
const LIST_WITHIN_MS = 1000;

/** The ids of the chats in which a choice is being made or carried out. */
const asking = new Set<string>();

/** Sends that turn's prompt once more. Where that replaces a turn which changed files, it offers to put them back. */
export function askAgain(chat: ChatStore, turn: Turn): void {
  const { id } = chat.getState();
  if (asking.has(id)) return;
  asking.add(id);
  // It would land on the dialog's backdrop, and close it.
  dropSecondClick();
  attempt(offerAndAsk(chat, turn).finally(() => asking.delete(id)));
}

export function askLastAgain({ turns, can }: ChatView, chat: ChatStore): void {
  const last = turns.at(-1);
  if (last && can.askAgain) askAgain(chat, last);
  else toast('There is nothing to ask again just now.');
}

async function offerAndAsk(chat: ChatStore, turn: Turn): Promise<void> {
  const view = chat.getState();
  const asked = { chatId: view.id, turnId: turn.id };
  if (!keepsWork(turn) && mayPutBack(setsSince(view, turn.id)) && !(await isKnownEmpty(asked))) {
    const choice = await askInDialog<FilesChoice>((answer) => (
      <ChatContext value={chat}>
        <AskAgainDialog turnId={turn.id} onChosen={answer} />
      </ChatContext>
    ));
    if (!choice) return;
    const { turns, can } = chat.getState();
    if (turns.at(-1)?.id !== turn.id || !can.askAgain) return toast('The chat has gone on, so nothing was done.');
    if (choice === 'put-back' && !(await undoSince(chat, turn.id))) return;
  }
  await callChat('chat.askAgain', asked);
}

/** A list that fails is not known to be empty, and the dialog says why. */
function isKnownEmpty(asked: { chatId: string; turnId: string }): Promise<boolean> {
  return new Promise((resolve) => {
    setTimeout(resolve, LIST_WITHIN_MS, false);
    callChanges('changes.listSince', asked).then(
      (files) => resolve(files.length === 0),
      () => resolve(false),
    );
  });
}
