// Which of the chats in a window's panes can be seen.
import { create } from 'zustand';
import { shallow } from 'zustand/shallow';
import type { Pane } from '#shared/split';
import { type ChatStore, useChat } from '../chat/chat-store';
import { callSplit, useWatchedChats } from '../chat/watched-chats';
import { terminalsOf, useTerminals, useTerminalsOf } from '../terminal/terminal-store';
import { attempt } from '../ui/toast-store';
import { useRoom } from './pane-store';

/** The ids of the chats whose transcript is in view. */
export const useChatsInView = create<string[]>(() => []);

/** The panes that the window has room for. */
export function useShownPanes(): Pane<ChatStore>[] {
  const first = useRoom(({ firstChat }) => firstChat);
  const count = useRoom(({ chats }) => chats);
  return useWatchedChats(({ panes }) => panes).slice(first, first + count);
}

/** While the terminal or a side pane covers the chat, no key may act on it. */
export function useChatIsShown(): boolean {
  const showsChat = useTerminalsOf(
    useChat(({ id }) => id),
    ({ mode }) => mode === 'chat',
  );
  return useRoom(({ covering }) => covering === null) && showsChat;
}

/** Also tells the main process, which notifies of a request in a chat that cannot be seen. */
export function followView(): void {
  let told: string[] | null = null;
  const update = (): void => {
    const { firstChat, chats, covering } = useRoom.getState();
    const ids = useWatchedChats.getState().panes.map(({ chat }) => chat.getState().id);
    const inView = ids
      .slice(firstChat, firstChat + chats)
      .filter((id) => covering === null && terminalsOf(id).mode === 'chat');
    if (!shallow(inView, useChatsInView.getState())) useChatsInView.setState(inView, true);
    const hidden = ids.filter((id) => !inView.includes(id));
    if (!shallow(hidden, told)) attempt(callSplit('chat.hidden', (told = hidden)));
  };
  // The room is worked out again at each change of the panes.
  useRoom.subscribe(update);
  useTerminals.subscribe(update);
  update();
}
