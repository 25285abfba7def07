import type { ReactNode } from 'react';
import { callChat } from '../chat/calls';
import { useChat } from '../chat/chat-store';
import { attempt } from '../ui/toast-store';

export function loadEarlier(): void {
  const { id, history } = useChat.getState();
  if (history.hasEarlier && history.loading !== 'earlier') attempt(callChat('chat.loadEarlier', { chatId: id }));
}

export function EarlierMessages({ height }: { height: number }): ReactNode {
  const { hasEarlier, loading } = useChat((chat) => chat.history);
  if (!hasEarlier) return null;
  return (
    <div className="earlier" style={{ height }}>
      <button type="button" className="text-button" aria-busy={loading === 'earlier'} onClick={loadEarlier}>
        {loading === 'earlier' ? 'Loading earlier messages…' : 'Load earlier messages'}
      </button>
    </div>
  );
}
