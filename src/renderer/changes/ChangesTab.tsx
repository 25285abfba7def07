import { Activity, lazy, type ReactNode, Suspense, useState } from 'react';
import { useChat, useChatStore } from '../chat/chat-store';
import { useSideTab } from '../shell/side-tab';
import { centred, DrawBoundary } from '../ui/DrawBoundary';

const Changes = lazy(() => import('./Changes'));
const ScopeControls = lazy(() => import('./ScopeControls'));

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
        <Suspense>
          <Changes key={chatId} />
        </Suspense>
      </Activity>
    </DrawBoundary>
  );
}

/** The tab's part of the pane's head. */
export function ChangesControls(): ReactNode {
  return <Suspense>{useSideTab() === 'changes' && <ScopeControls />}</Suspense>;
}
