import './ChatPane.css';
import { type ReactNode, useEffect } from 'react';
import { runCommand } from '../commands/actions';
import { shortcutOf } from '../commands/keyboard';
import { CommentTray } from '../comments/CommentTray';
import { attachTransfer } from '../composer/attaching';
import { Composer } from '../composer/Composer';
import { Queue } from '../composer/Queue';
import { ChatDiagnosis } from '../diagnosis/ChatDiagnosis';
import { PermissionSheet } from '../permissions/PermissionSheet';
import { QuestionSheet } from '../questions/QuestionSheet';
import { useChatIsShown } from '../shell/in-view';
import { centred, DrawBoundary } from '../ui/DrawBoundary';
import { isComposing, isInPopup } from '../ui/keys';
import { toast } from '../ui/toast-store';
import { UndoStatus } from '../undo/UndoStatus';
import { WorkTray } from '../work/WorkTray';
import { AgentFailure, AgentStatusLine } from './AgentStatus';
import { type ChatStore, useChat, useChatStore } from './chat-store';
import { Deleted, Elsewhere, GoesOnHere, OtherSource } from './Elsewhere';
import { EmptyChat } from './EmptyChat';
import { LateTranscript } from './LateTranscript';
import { ChatNotice, HistoryFailure } from './Notices';
import { useIsFocused } from './watched-chats';

/** Draws the chat of the nearest `ChatContext`. */
export function ChatPane(): ReactNode {
  const chat = useChatStore();
  const chatId = useChat((view) => view.id);
  const canSend = useChat(({ can }) => can.send);
  const isDeleted = useChat((view) => view.isDeleted);
  const isShown = useChatIsShown();
  const isFocused = useIsFocused();
  useEffect(() => {
    const onKeyDown = (event: KeyboardEvent): void => stopOnEscape(chat, event);
    if (isShown && isFocused) addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  }, [chat, isShown, isFocused]);
  return (
    <div
      className="chat-pane"
      onDragOver={(event) => event.dataTransfer.types.includes('Files') && event.preventDefault()}
      onDrop={(event) => {
        if (event.dataTransfer.files.length === 0) return;
        event.preventDefault();
        attachTransfer(chat, event.dataTransfer);
      }}
    >
      <div className="chat-body">
        <DrawBoundary key={chatId} name="The transcript" frame={centred}>
          <LateTranscript />
          <EmptyChat />
        </DrawBoundary>
      </div>
      <div className="chat-foot">
        <div className="column">
          <div className="chat-news">
            <HistoryFailure />
            <AgentFailure />
            <ChatDiagnosis />
            <Elsewhere />
            <GoesOnHere />
            <ChatNotice />
            <UndoStatus />
          </div>
          <Queue />
          <div className="chat-sheets">
            <PermissionSheet />
            <QuestionSheet />
          </div>
          <WorkTray />
          <CommentTray />
          {isDeleted ? <Deleted /> : canSend ? <Composer /> : <OtherSource />}
          <AgentStatusLine />
        </div>
      </div>
    </div>
  );
}

function stopOnEscape(chat: ChatStore, event: KeyboardEvent): void {
  const inPopup = event.target instanceof Element && isInPopup(event.target);
  // A key that is held has done its work at the first press, such as leaving a request.
  if (event.key !== 'Escape' || event.repeat || event.defaultPrevented || isComposing(event) || inPopup) return;
  const { requests, can } = chat.getState();
  if (requests.every(({ expired }) => expired)) runCommand('stop', chat);
  else if (can.stop) toast(`A request is waiting. To stop the turn, press ${shortcutOf('stop')}`);
}
