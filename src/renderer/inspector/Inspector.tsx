import './Inspector.css';
import { Activity, memo, type ReactNode, useDeferredValue } from 'react';
import { ChatContext, useChatStore } from '../chat/chat-store';
import { useSideTab } from '../shell/side-tab';
import { InspectorSections } from './InspectorSections';

const Sections = memo(InspectorSections);

/** Behind another tab it keeps its state, and neither follows the chat nor asks the host. */
export function Inspector(): ReactNode {
  // It turns to another chat just after the transcript, which so is painted sooner.
  const chat = useDeferredValue(useChatStore());
  return (
    <div className="inspector" tabIndex={0}>
      <Activity mode={useSideTab() === 'inspector' ? 'visible' : 'hidden'}>
        <ChatContext value={chat}>
          <Sections />
        </ChatContext>
      </Activity>
    </div>
  );
}
