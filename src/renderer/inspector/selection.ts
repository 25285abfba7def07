import { createStore, useStore } from 'zustand';
import { type ChatStore, perChat, useChatStore } from '../chat/chat-store';
import { showSideTab } from '../shell/side-tab';

const selectionOf = perChat(() => createStore<{ keys: string[] }>(() => ({ keys: [] })));

/** The item keys of the tool calls that the inspector shows for this chat. */
export function useSelection(): string[] {
  return useStore(selectionOf(useChatStore()), ({ keys }) => keys);
}

export function select(chat: ChatStore, keys: string[]): void {
  selectionOf(chat).setState({ keys });
}

export function inspect(chat: ChatStore, keys: string[]): void {
  select(chat, keys);
  showSideTab(chat, 'inspector');
}
