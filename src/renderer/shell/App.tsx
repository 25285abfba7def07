import './App.css';
import { lazy, type ReactNode, Suspense, useEffect } from 'react';
import { ChatContext, useChatStore } from '../chat/chat-store';
import { ChatPane } from '../chat/ChatPane';
import { useWatchedChats } from '../chat/watched-chats';
import { WaitingNotice } from '../permissions/WaitingNotice';
import { LinkBanner, LinkQuestion } from '../servers/LinkBanner';
import { Sidebar } from '../sessions/Sidebar';
import { useTerminals } from '../terminal/terminal-store';
import { Dialog } from '../ui/Dialog';
import { useDialog } from '../ui/dialog-store';
import { centred, DrawBoundary } from '../ui/DrawBoundary';
import { toast } from '../ui/toast-store';
import { Toasts } from '../ui/Toasts';
import { Announcer } from './Announcer';
import { Panes } from './Panes';
import { SidePane } from './SidePane';
import { Toolbar } from './Toolbar';
import { useSetting, useWindow } from './window-store';

const TerminalPane = lazy(() => import('../terminal/TerminalPane'));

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
        <main className="middle">
          <Toolbar />
          <LinkBanner />
          <WaitingNotice />
          <Modes />
        </main>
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

/** A pane that has failed to draw is tried again for the next chat. */
function Pane({ name, children }: { name: string; children: ReactNode }): ReactNode {
  return (
    <DrawBoundary name={name} resetKey={useChatStore()} frame={centred}>
      {children}
    </DrawBoundary>
  );
}

/** Both stay mounted, so that each keeps its place. */
function Modes(): ReactNode {
  const mode = useTerminals((terminals) => terminals.mode);
  const hasTerminals = useTerminals(({ tabs }) => tabs.length > 0);
  return (
    <div className="modes-body">
      <div className="chat-mode" inert={mode !== 'chat'}>
        <Pane name="This chat">
          <ChatPane />
        </Pane>
      </div>
      <DrawBoundary name="The terminal" frame={(message) => mode === 'terminal' && centred(message)}>
        <Suspense>{hasTerminals && <TerminalPane />}</Suspense>
      </DrawBoundary>
    </div>
  );
}

function OpenDialog(): ReactNode {
  const { dialog, count } = useDialog();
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
