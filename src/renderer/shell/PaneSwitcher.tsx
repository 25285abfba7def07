import type { ReactNode } from 'react';
import { ChatContext, useChat } from '../chat/chat-store';
import { showChat, useIsFocused, useWatchedChats } from '../chat/watched-chats';
import { changePanes } from './pane-focus';
import { titleOf } from './Toolbar';

/** Lists every chat of the split while the window has no room for them all. */
export function PaneSwitcher(): ReactNode {
  return (
    <div className="pane-switcher" role="group" aria-label="Open chats">
      {useWatchedChats(({ panes }) => panes).map(({ id, chat }) => (
        <ChatContext key={id} value={chat}>
          <PaneButton />
        </ChatContext>
      ))}
    </div>
  );
}

function PaneButton(): ReactNode {
  const chatId = useChat(({ id }) => id);
  const title = useChat(titleOf);
  const needsUser = useChat(({ activity }) => activity === 'needs-you');
  return (
    <button
      type="button"
      className="text-button"
      aria-current={useIsFocused()}
      onClick={() => changePanes(() => showChat(chatId))}
    >
      {needsUser && <span className="dot" data-tone="warn" role="img" aria-label="Needs you" />}
      <span className="clipped" dir="auto">
        {title}
      </span>
    </button>
  );
}
