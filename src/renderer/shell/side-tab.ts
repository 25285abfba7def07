import { create } from 'zustand';
import { type ChatStore, useChatStore } from '../chat/chat-store';
import { useWatchedChats } from '../chat/watched-chats';
import { showPane } from './pane-store';

export type SideTab = 'inspector' | 'changes' | 'file';

/** A chat's tab is dropped with its store. */
const useTabs = create(() => ({ tabs: new WeakMap<ChatStore, SideTab>() }));

/** Which tab the pane beside this chat shows. */
export function useSideTab(): SideTab {
  const chat = useChatStore();
  return useTabs(({ tabs }) => tabs.get(chat) ?? 'inspector');
}

/** For any chat of the split, so that no pane changes its width under the click that moves the focus. */
export function useShowsCode(): boolean {
  const panes = useWatchedChats((split) => split.panes);
  return useTabs(({ tabs }) => panes.some(({ chat }) => (tabs.get(chat) ?? 'inspector') !== 'inspector'));
}

export function showSideTab(chat: ChatStore, tab: SideTab): void {
  useTabs.setState(({ tabs }) => ({ tabs: tabs.set(chat, tab) }));
  showPane(tab === 'inspector' ? 'inspector' : 'code');
}
