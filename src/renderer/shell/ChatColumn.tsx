import { lazy, type ReactNode, Suspense, type SyntheticEvent, useLayoutEffect, useRef } from 'react';
import { useChat, useChatStore } from '../chat/chat-store';
import { ChatPane } from '../chat/ChatPane';
import { showChat, useIsFocused, useWatchedChats } from '../chat/watched-chats';
import { useTerminalsOf } from '../terminal/terminal-store';
import { centred, DrawBoundary } from '../ui/DrawBoundary';
import { moveKeysToPane } from './pane-focus';
import { titleOf, Toolbar } from './Toolbar';

const TerminalPane = lazy(() => import('../terminal/TerminalPane'));

interface Props {
  isFirst: boolean;
  isLast: boolean;
  /** What stands under the toolbar. */
  children: ReactNode;
}

/** One pane of the split: a chat's toolbar, and the chat or its terminal. A click or a Tab into it gives it the focus. */
export function ChatColumn({ isFirst, isLast, children }: Props): ReactNode {
  const chat = useChatStore();
  const title = useChat(titleOf);
  const isFocused = useIsFocused();
  const isSplit = useWatchedChats(({ panes }) => panes.length > 1);
  const place = useWatchedChats(({ panes }) => panes.findIndex((pane) => pane.chat === chat) + 1);
  const element = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    // The caret must never stay in one pane while shortcuts act on another.
    const withCaret = document.activeElement?.closest('.chat-column');
    const isLost = document.activeElement === document.body;
    if (isFocused && isSplit && (withCaret ? withCaret !== element.current : isLost)) moveKeysToPane();
  }, [isFocused, isSplit]);
  const takeFocus = ({ target }: SyntheticEvent): void => {
    if (target instanceof Element && !target.closest('[data-of-window]')) showChat(chat.getState().id);
  };
  return (
    <section
      ref={element}
      className="chat-column"
      aria-label={isSplit ? `Chat ${place}: ${title}` : undefined}
      aria-current={isSplit && isFocused ? true : undefined}
      data-focused={isFocused}
      data-split={isSplit}
      tabIndex={isSplit ? -1 : undefined}
      onPointerDownCapture={takeFocus}
      onFocusCapture={takeFocus}
      onDropCapture={takeFocus}
    >
      <Toolbar hasSessionsToggle={isFirst} hasInspectorToggle={isLast} canClose={isSplit} />
      {children}
      <Modes />
    </section>
  );
}

/** The chat stays mounted under the terminal, so that it keeps its place. A part that failed is tried again for the next. */
function Modes(): ReactNode {
  const chat = useChatStore();
  const chatId = useChat(({ id }) => id);
  const mode = useTerminalsOf(chatId, (terminals) => terminals.mode);
  return (
    <div className="modes-body">
      <div className="chat-mode" inert={mode !== 'chat'}>
        <DrawBoundary name="This chat" resetKey={chat} frame={centred}>
          <ChatPane />
        </DrawBoundary>
      </div>
      {mode === 'terminal' && (
        <DrawBoundary key={chatId} name="The terminal" frame={centred}>
          <Suspense>
            <TerminalPane />
          </Suspense>
        </DrawBoundary>
      )}
    </div>
  );
}
