import type { ChatStore } from '../chat/chat-store';

interface Marks {
  all: Range[];
  current: Range[];
}

/** The page has one highlight of each name, which the chats in view share. */
const marked = new Map<ChatStore, Marks>();

/** Marks what was found in one chat, in place of its earlier marks. */
export function markFound(chat: ChatStore, marks: Marks | null): void {
  if (marks) marked.set(chat, marks);
  else marked.delete(chat);
  const chats = [...marked.values()];
  CSS.highlights.set('found', new Highlight(...chats.flatMap(({ all }) => all)));
  CSS.highlights.set('found-current', new Highlight(...chats.flatMap(({ current }) => current)));
}
