import './App.css';
import { type ReactNode, Suspense, useEffect } from 'react';
import { ChatContext, useChatStore } from '../chat/chat-store';
import { useWatchedChats } from '../chat/watched-chats';
import { LinkQuestion } from '../servers/LinkBanner';
import { Sidebar } from '../sessions/Sidebar';
import { Dialog } from '../ui/Dialog';
import { useDialog } from '../ui/dialog-store';
import { centred, DrawBoundary } from '../ui/DrawBoundary';
import { toast } from '../ui/toast-store';
import { Toasts } from '../ui/Toasts';
import { useIsPainted } from './after-paint';
import { Announcer } from './Announcer';
import { recoverKeys } from './pane-focus';
import { Panes } from './Panes';
import { SidePane } from './SidePane';
import { SplitView } from './SplitView';
import { useSetting, useWindow } from './window-store';

export function App(): ReactNode {
  const warning = useWindow((snapshot) => snapshot.warning);
  const fontSize = useSetting('fontSize');
  useEffect(() => {
    if (warning) toast(warning.cause, `${warning.remedy} ${warning.details ?? ''}`);
  }, [warning]);
  useEffect(() => document.documentElement.style.setProperty('--chat-scale', String(fontSize / 100)), [fontSize]);
  return (
    <InFocusedChat>
      <Panes
        sessions={
          <Pane name="The list of chats">
            <Sidebar />
          </Pane>
        }
        inspector={
          <Pane name="The inspector">
            <SidePane />
          </Pane>
        }
      >
        <SplitView />
      </Panes>
      <OpenDialog />
      <LinkQuestion />
      <Toasts />
      <Announcer />
    </InFocusedChat>
  );
}

/** A component of its own, so that a change of focus draws only what reads the chat. */
function InFocusedChat({ children }: { children: ReactNode }): ReactNode {
  return <ChatContext value={useWatchedChats(({ focused }) => focused)}>{children}</ChatContext>;
}

/** It is filled once the composer has been painted. One that has failed to draw is tried again for the next chat. */
function Pane({ name, children }: { name: string; children: ReactNode }): ReactNode {
  return (
    <DrawBoundary name={name} resetKey={useChatStore()} frame={centred}>
      {useIsPainted() ? children : <div className="side-pane" />}
    </DrawBoundary>
  );
}

function OpenDialog(): ReactNode {
  const { dialog, count } = useDialog();
  const isOpen = dialog !== null;
  useEffect(() => (isOpen ? recoverKeys : undefined), [isOpen]);
  return (
    <DrawBoundary
      key={count}
      name="This dialog"
      frame={(message) => dialog && <Dialog title="Something went wrong">{message}</Dialog>}
    >
      <Suspense>{dialog}</Suspense>
    </DrawBoundary>
  );
}
