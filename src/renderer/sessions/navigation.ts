import type { ChatStore } from '../chat/chat-store';
import { closePane, focusedChat, newChat, showChat, useWatchedChats } from '../chat/watched-chats';
import { changePanes, moveKeysToPane } from '../shell/pane-focus';
import { uncoverChat } from '../shell/pane-store';
import { listing } from './listing';
import { useSessions } from './session-store';

export const SEARCH_ID = 'search';

export function openChat(chatId: string): ChatStore {
  const inPane = chatInPane(chatId);
  // Its composer is drawn already, and so would not take the focus by itself. From a field, the user is still searching.
  if (inPane && inPane !== focusedChat() && !document.activeElement?.matches('input'))
    changePanes(() => showChat(chatId));
  const chat = showChat(chatId);
  uncoverChat();
  return chat;
}

/** In the focused pane. A chat that another pane has is passed over. */
export function openNeighbour(step: 1 | -1): void {
  const { id, sessionId } = focusedChat().getState();
  const rows = listing(useSessions.getState()).filter(
    ({ chatId }) => (chatInPane(chatId) ?? focusedChat()) === focusedChat(),
  );
  const next = rows[rows.findIndex(({ chatId }) => chatId === id || chatId === sessionId) + step];
  if (next) openChat(next.chatId);
}

/** Shows the chat in a pane of its own, and gives it the focus. The only chat in view gets a new one beside it. */
export function openBeside(chatId: string): ChatStore {
  const alone = useWatchedChats.getState().panes.length === 1 ? chatInPane(chatId) : undefined;
  changePanes(() => (alone ? newChat(alone.getState().folder, true) : showChat(chatId, true)));
  // A menu takes the focus again as its click ends.
  setTimeout(moveKeysToPane);
  return alone ?? focusedChat();
}

/** Takes the chat out of view. If it has the only pane, a new chat takes its place. */
export function closeChat(chatId: string): void {
  const chat = chatInPane(chatId);
  if (!chat) return;
  if (useWatchedChats.getState().panes.length > 1) closePane(chat);
  else newChat(chat.getState().folder);
}

function chatInPane(chatId: string): ChatStore | undefined {
  const chats = useWatchedChats.getState().panes.map(({ chat }) => chat);
  return chats.find((chat) => [chat.getState().id, chat.getState().sessionId].includes(chatId));
}
