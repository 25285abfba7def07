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

export function hasOpenedIn(chatId: string, turnId: string): boolean {
  return Object.entries(useExpanded.getState()[chatId] ?? {}).some(
    ([key, open]) => open && key.startsWith(`${turnId}:`),
  );
}

/** Tells whether something was opened or closed, until the returned function is called. */
export function onExpandedChange(chatId: string, listener: (isOpened: boolean) => void): () => void {
  return useExpanded.subscribe((now, before) => {
    const changed = Object.entries(now[chatId] ?? {}).find(([key, open]) => open !== before[chatId]?.[key]);
    if (changed) listener(changed[1]);
  });
}

export function useDisclosure(key: string, openAtFirst = false): [open: boolean, toggle: () => void] {
  const chatId = useChat((chat) => chat.id);
  const open = useExpanded((all) => all[chatId]?.[key] ?? openAtFirst);
  return [open, () => setExpanded(chatId, key, !open)];
}
