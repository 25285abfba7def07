import './ChatPane.css';
import { type ReactNode, useEffect } from 'react';
import { Composer } from '../composer/Composer';
import { Queue } from '../composer/Queue';
import { MarkdownLinks } from '../markdown/links';
import { PermissionSheet } from '../permissions/PermissionSheet';
import { callWindow } from '../shell/window-store';
import { Transcript } from '../transcript/Transcript';
import { isComposing, isInPopup } from '../ui/keys';
import { attempt } from '../ui/toast-store';
import { AgentFailure, AgentStatusLine } from './AgentStatus';
import { callChat } from './calls';
import { useChat } from './chat-store';
import { EmptyChat } from './EmptyChat';
import { ChatNotice, HistoryFailure } from './Notices';

const LINKS = { loadImage: (url: string): Promise<string> => callWindow('window.loadImage', url) };

export function ChatPane(): ReactNode {
  const chatId = useChat((chat) => chat.id);
  useEffect(() => {
    addEventListener('keydown', stopOnEscape);
    return () => removeEventListener('keydown', stopOnEscape);
  }, []);
  return (
    <div className="chat-pane">
      <div className="chat-body">
        <MarkdownLinks value={LINKS}>
          <Transcript key={chatId} />
        </MarkdownLinks>
        <EmptyChat />
      </div>
      <div className="chat-foot">
        <div className="column">
          <div className="chat-news">
            <HistoryFailure />
            <AgentFailure />
            <ChatNotice />
          </div>
          <Queue />
          <PermissionSheet />
          <Composer />
          <AgentStatusLine />
        </div>
      </div>
    </div>
  );
}

function stopOnEscape(event: KeyboardEvent): void {
  const { id, open } = useChat.getState();
  const inPopup = event.target instanceof Element && isInPopup(event.target);
  if (event.key !== 'Escape' || !open || event.defaultPrevented || isComposing(event) || inPopup) return;
  attempt(callChat('chat.stop', { chatId: id }));
}
