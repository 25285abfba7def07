import './ChatPane.css';
import { type ReactNode, useEffect } from 'react';
import { runCommand } from '../commands/actions';
import { attachFiles } from '../composer/attaching';
import { Composer } from '../composer/Composer';
import { Queue } from '../composer/Queue';
import { ChatDiagnosis } from '../diagnosis/ChatDiagnosis';
import { PermissionSheet } from '../permissions/PermissionSheet';
import { useChatIsShown } from '../terminal/terminal-store';
import { isComposing, isInPopup } from '../ui/keys';
import { AgentFailure, AgentStatusLine } from './AgentStatus';
import { useChat } from './chat-store';
import { Elsewhere, OtherSource } from './Elsewhere';
import { EmptyChat } from './EmptyChat';
import { LateTranscript } from './LateTranscript';
import { ChatNotice, HistoryFailure } from './Notices';

export function ChatPane(): ReactNode {
  const chatId = useChat((chat) => chat.id);
  const canContinue = useChat((chat) => chat.source === 'acp');
  const isShown = useChatIsShown();
  useEffect(() => {
    if (isShown) addEventListener('keydown', stopOnEscape);
    return () => removeEventListener('keydown', stopOnEscape);
  }, [isShown]);
  return (
    <div
      className="chat-pane"
      onDragOver={(event) => event.dataTransfer.types.includes('Files') && event.preventDefault()}
      onDrop={(event) => {
        if (event.dataTransfer.files.length === 0) return;
        event.preventDefault();
        attachFiles(chatId, [...event.dataTransfer.files]);
      }}
    >
      <div className="chat-body">
        <LateTranscript key={chatId} />
        <EmptyChat />
      </div>
      <div className="chat-foot">
        <div className="column">
          <div className="chat-news">
            <HistoryFailure />
            <AgentFailure />
            <ChatDiagnosis />
            <Elsewhere />
            <ChatNotice />
          </div>
          <Queue />
          <PermissionSheet />
          {canContinue ? <Composer /> : <OtherSource />}
          <AgentStatusLine />
        </div>
      </div>
    </div>
  );
}

function stopOnEscape(event: KeyboardEvent): void {
  const inPopup = event.target instanceof Element && isInPopup(event.target);
  if (event.key === 'Escape' && !event.defaultPrevented && !isComposing(event) && !inPopup) runCommand('stop');
}
