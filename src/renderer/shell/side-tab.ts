import { createStore, useStore } from 'zustand';
import { type ChatStore, perChat, useChatStore } from '../chat/chat-store';
import { setPane } from './pane-store';

export type SideTab = 'inspector' | 'changes' | 'file';

const tabOf = perChat(() => createStore<SideTab>(() => 'inspector'));

/** Which tab the pane beside this chat shows. */
export function useSideTab(): SideTab {
  return useStore(tabOf(useChatStore()));
}

export function showSideTab(chat: ChatStore, tab: SideTab): void {
  tabOf(chat).setState(tab, true);
  setPane('inspector', true);
}
