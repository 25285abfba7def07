import { create } from 'zustand';
import { useChat } from '../chat/chat-store';

/**
 * What the reader has opened or closed, by chat id and item key. It cannot live in the rows, which unmount when they
 * scroll away, and it is kept for a chat that is left.
 */
const useExpanded = create<Record<string, Record<string, boolean>>>(() => ({}));

export function setExpanded(chatId: string, key: string, open: boolean): void {
  useExpanded.setState((all) => ({ [chatId]: { ...all[chatId], [key]: open } }));
}

/** Listens until the returned function is called. */
export function onExpandedChange(chatId: string, listener: () => void): () => void {
  return useExpanded.subscribe((now, before) => now[chatId] !== before[chatId] && listener());
}

export function useDisclosure(key: string, openAtFirst = false): [open: boolean, toggle: () => void] {
  const chatId = useChat((chat) => chat.id);
  const open = useExpanded((all) => all[chatId]?.[key] ?? openAtFirst);
  return [open, () => setExpanded(chatId, key, !open)];
}
