import { create } from 'zustand';
import { type ChatView, NO_SESSION_FACTS } from '#shared/chat';
import { patchChat } from '#shared/chat-patch';
import type { ChatPushes } from '#shared/ipc/chat';
import { subscriber } from '../bridge';
import { attempt } from '../ui/toast-store';
import { callChat } from './calls';
import { adoptDraft, takeBack } from './drafts';

/** The chat in front, as the main process last told it. */
export const useChat = create<ChatView>(() => awaited('', null));

/** Stands in for a chat from the click until its view comes, so that the next key already goes to it. */
function awaited(id: string, loading: 'latest' | null): ChatView {
  return {
    id,
    sessionId: null,
    title: null,
    folder: null,
    source: 'acp',
    agent: { type: 'none' },
    stoppingSince: null,
    outbox: [],
    requests: [],
    session: NO_SESSION_FACTS,
    history: { hasEarlier: false, loading, failure: null, cachedAt: null },
    notice: null,
    turns: [],
    open: null,
  };
}

export function isBlank({ sessionId, turns, open, outbox, history }: ChatView): boolean {
  return sessionId === null && turns.length === 0 && !open && outbox.length === 0 && history.loading === null;
}

export function showChat(chatId: string): void {
  if (chatId === useChat.getState().id) return;
  useChat.setState(awaited(chatId, 'latest'), true);
  attempt(callChat('chat.show', { chatId }));
}

/** With no folder given, it works in the last one used. */
export function newChat(folder: string | null = null): string {
  const chatId = crypto.randomUUID();
  useChat.setState(awaited(chatId, null), true);
  attempt(callChat('chat.create', { chatId, folder }));
  return chatId;
}

export async function mirrorChat(): Promise<void> {
  const on = subscriber<ChatPushes>();
  const hold = (view: ChatView): void => {
    useChat.setState(view, true);
    takeBack(
      view.id,
      view.outbox.filter(({ state }) => state === 'returned').map(({ message }) => message),
    );
  };
  on('chat.shown', ({ view, draft, asked }) => {
    // The last click wins. A chat may have been asked for by its session's id.
    const wanted = useChat.getState().id;
    if (asked && view.id !== wanted && view.sessionId !== wanted) return;
    adoptDraft(view.id, draft);
    hold(view);
  });
  on('chat.changed', ({ chatId, patch }) => {
    const view = useChat.getState();
    if (view.id === chatId) hold(patchChat(view, patch));
  });
  const { view, draft } = await callChat('chat.current', undefined);
  adoptDraft(view.id, draft);
  hold(view);
}
