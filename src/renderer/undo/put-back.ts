// An edited prompt that puts the files back before it is sent.
import { create } from 'zustand';
import type { Draft } from '#shared/chat';
import { callChat } from '../chat/calls';
import type { ChatStore } from '../chat/chat-store';
import { canSend, draftOf } from '../chat/drafts';
import { toast } from '../ui/toast-store';
import { cancelUndo, undoSince } from './undoing';

/** By chat id, the edited turn whose files the user wants back. */
const useWanted = create<Record<string, string | null>>(() => ({}));

/** The ids of the chats whose message waits for its files. */
const waiting = new Set<string>();

export function usePutsBack(chatId: string, turnId: string): boolean {
  return useWanted((chats) => chats[chatId] === turnId);
}

/** Null also cancels a putting back that still waits. */
export function setPutsBack(chat: ChatStore, turnId: string | null): void {
  const { id } = chat.getState();
  useWanted.setState({ [id]: turnId });
  if (turnId === null && waiting.has(id)) cancelUndo(chat);
}

/** Sends the draft, after the files if they are wanted. Until then it stays in the composer, and so on disk. */
export async function sendAfterFiles(chat: ChatStore, send: () => Promise<void>): Promise<void> {
  const { id, editing, can } = chat.getState();
  if (waiting.has(id)) return;
  // An edit that Hermes cannot take goes on without its files, to be refused in the usual words.
  if (!editing || useWanted.getState()[id] !== editing.turnId || editing.whyNot !== null || !can.edit) return send();
  waiting.add(id);
  const isReady = await putBack(chat, editing.turnId).finally(() => waiting.delete(id));
  if (isReady) await send();
}

/** Gives whether the draft may go. */
async function putBack(chat: ChatStore, turnId: string): Promise<boolean> {
  const chatId = chat.getState().id;
  const draft = draftOf(chatId);
  const isWanted = (): boolean => useWanted.getState()[chatId] === turnId;
  if (!canSend(draft) || !(await callChat('chat.isMessage', { chatId, draft }))) return true;
  if (!isWanted() || !(await undoSince(chat, turnId))) return false;
  const isUnchanged = isWanted() && isSame(draft, draftOf(chatId));
  useWanted.setState({ [chatId]: null });
  if (!isUnchanged) toast('Your message was not sent, since you changed it meanwhile.', 'Send it when it is ready.');
  return isUnchanged;
}

function isSame(one: Draft, other: Draft): boolean {
  return one.text === other.text && one.attachments === other.attachments;
}
