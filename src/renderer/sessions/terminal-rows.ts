import type { ChatMark } from '#shared/sessions';
import { useWatchedChats } from '../chat/watched-chats';
import { useTerminals } from '../terminal/terminal-store';

/**
 * Rows for the chats that have a terminal and no session, which neither Hermes nor our store knows of. A terminal
 * starts in a chat that has a pane, so only then can such a chat be told from a stored one.
 */
export function terminalRows(before: ChatMark[], marks: ChatMark[]): ChatMark[] {
  const inPanes = useWatchedChats.getState().panes.map(({ chat }) => chat.getState());
  const isBlank = (id: string): boolean =>
    before.some(({ chatId }) => chatId === id) || inPanes.some((chat) => chat.id === id && chat.sessionId === null);
  return Object.entries(useTerminals.getState())
    .filter(([id]) => isBlank(id) && !marks.some(({ chatId, sessionId }) => chatId === id && sessionId !== null))
    .map(([chatId, { folder, openedAt }]) => ({
      chatId,
      sessionId: null,
      title: 'Terminal',
      folder,
      activeAt: openedAt,
      state: null,
      isArchived: false,
    }));
}
