import type { Draft } from '#shared/chat';
import type { CommandId } from '#shared/commands';
import { withoutComments } from '#shared/comments';
import { FailureError } from '#shared/failure';
import { callChat } from '../chat/calls';
import type { ChatStore } from '../chat/chat-store';
import { isWatched } from '../chat/watched-chats';
import { toast } from '../ui/toast-store';
import { askToErase } from './compaction';

const STEERED = 'Guidance queued — applies after the next tool call';

export async function steer(chatId: string, text: string, messageId?: string): Promise<void> {
  await callChat('chat.steer', { chatId, text, messageId });
  toast(STEERED);
}

/** Hands the draft to the main process, which routes it, and does the part that needs a window. Gives what was taken. */
export async function deliver(
  store: ChatStore,
  draft: Draft,
  runAction: (id: CommandId) => void,
): Promise<Draft | null> {
  const chatId = store.getState().id;
  const submitted = await callChat('chat.submit', { chatId, messageId: crypto.randomUUID(), draft });
  if (submitted.type === 'steered') toast(STEERED);
  if (submitted.type === 'kept') return null;
  if (submitted.type === 'done' && submitted.tookComments) return draft;
  const taken = { ...draft, attachments: withoutComments(draft.attachments) };
  if (submitted.type !== 'action' && submitted.type !== 'confirm') return taken;
  // What follows reads the chat's store, which is out of date once the chat is left.
  if (!isWatched(store)) {
    const cause = `/${submitted.name} was not run, as you left its chat.`;
    throw new FailureError({ kind: 'invalid', cause, remedy: 'Send it again there.' });
  }
  if (submitted.type === 'action') runAction(submitted.action);
  else askToErase(chatId, submitted);
  return taken;
}
