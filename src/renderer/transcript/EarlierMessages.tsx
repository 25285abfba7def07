import type { ReactNode } from 'react';
import { callChat } from '../chat/calls';
import { type ChatStore, useChat, useChatStore } from '../chat/chat-store';
import { attempt } from '../ui/toast-store';

export function loadEarlier(chat: ChatStore): void {
  const { id, history } = chat.getState();
  if (history.hasEarlier && history.loading !== 'earlier') attempt(callChat('chat.loadEarlier', { chatId: id }));
}

export function EarlierMessages({ height }: { height: number }): ReactNode {
  const chat = useChatStore();
  const { hasEarlier, loading } = useChat((view) => view.history);
  if (!hasEarlier) return null;
  return (
    <div className="earlier" style={{ height }}>
      <button type="button" className="text-button" aria-busy={loading === 'earlier'} onClick={() => loadEarlier(chat)}>
        {loading === 'earlier' ? 'Loading earlier messages…' : 'Load earlier messages'}
      </button>
    </div>
  );
}
