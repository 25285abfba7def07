import type { ChatStore } from '../chat/chat-store';
import { focusedChat, showChat } from '../chat/watched-chats';
import { uncoverChat } from '../shell/pane-store';
import { setMode } from '../terminal/terminal-store';
import { listing } from './listing';
import { useSessions } from './session-store';

export const SEARCH_ID = 'search';

export function openChat(chatId: string): ChatStore {
  const chat = showChat(chatId);
  setMode('chat');
  uncoverChat();
  return chat;
}

export function openNeighbour(step: 1 | -1): void {
  const { id, sessionId } = focusedChat().getState();
  const rows = listing(useSessions.getState());
  const next = rows[rows.findIndex(({ chatId }) => chatId === id || chatId === sessionId) + step];
  if (next) openChat(next.chatId);
}

/** Shows the chat in a pane of its own, beside those in view, and gives it the focus. */
export function openBeside(chatId: string): ChatStore {
  return openChat(chatId);
}
