import { Activity, type ReactNode, useState } from 'react';
import { useChat, useChatStore } from '../chat/chat-store';
import { useSideTab } from '../shell/side-tab';
import { centred, DrawBoundary } from '../ui/DrawBoundary';
import { late } from '../ui/late';

const Changes = late(() => import('./Changes'));
const ScopeControls = late(() => import('./ScopeControls'));

/** Loads when it is first shown. While hidden it keeps its place, and neither listens to the chat nor reads anything. */
export function ChangesTab(): ReactNode {
  const chat = useChatStore();
  const chatId = useChat(({ id }) => id);
  const isShown = useSideTab() === 'changes';
  const [shownFor, setShownFor] = useState<string | null>(null);
  if (isShown && shownFor !== chatId) setShownFor(chatId);
  if (shownFor !== chatId) return null;
  return (
    <DrawBoundary name="The changes" resetKey={chat} frame={centred}>
      <Activity mode={isShown ? 'visible' : 'hidden'}>
        <Changes key={chatId} />
      </Activity>
    </DrawBoundary>
  );
}

/** The tab's part of the pane's head. */
export function ChangesControls(): ReactNode {
  return useSideTab() === 'changes' && <ScopeControls />;
}
