import { Check, SquareTerminal } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { useChat } from '../chat/chat-store';
import { useWatchedChats } from '../chat/watched-chats';
import { useTerminals } from '../terminal/terminal-store';
import { type Listed, placeOf, timeOf } from './listing';
import { onRowClick, onRowKey } from './row-input';
import { MoreActions, useRightClicked } from './RowMenus';
import { useSelection } from './selection';

const STATES = {
  working: 'Working',
  'needs-you': 'Needs you',
  failed: 'Failed',
  unread: 'Unread',
  background: 'In the background',
};

export function StateMark({ state }: Pick<Listed, 'state'>): ReactNode {
  return (
    state && (
      <span className="session-state" data-state={state}>
        {STATES[state]}
      </span>
    )
  );
}

/** A long place gives way to the time. */
export function RowFacts({
  place,
  time,
  children,
}: {
  place: string | null;
  time: string;
  children?: ReactNode;
}): ReactNode {
  return (
    <small className="session-facts">
      {place && <bdi className="clipped">{place}</bdi>}
      <span>
        {place && ' · '}
        {time}
      </span>
      {children}
    </small>
  );
}

export const ChatRow = memo(function ChatRow({ isSelecting, ...row }: Listed & { isSelecting: boolean }): ReactNode {
  const { chatId, title, state } = row;
  const isCurrent = useChat((chat) => chat.id === chatId || chat.sessionId === chatId);
  const isOpen = useWatchedChats(({ panes }) => panes.some(({ chat }) => chat.getState().id === chatId));
  const hasTerminal = useTerminals((terminals) => chatId in terminals);
  const isSelected = useSelection(({ chatIds }) => chatIds.includes(chatId));
  const hasMenu = useRightClicked((clicked) => clicked.chatId === chatId);
  return (
    <li className="session" aria-current={isCurrent} data-open={isOpen} data-chat={chatId}>
      <button
        type="button"
        className="session-open"
        aria-pressed={isSelecting ? isSelected : undefined}
        data-popup-open={hasMenu ? '' : undefined}
        onClick={(event) => onRowClick(event, row)}
        onKeyDown={(event) => onRowKey(event, row)}
      >
        {isSelected && <Check className="session-check" size={14} />}
        <span className="session-title" dir="auto">
          {title}
        </span>
        <StateMark state={state} />
        <RowFacts place={placeOf(row)} time={timeOf(row)}>
          {hasTerminal && <SquareTerminal size={13} role="img" aria-label="Has a terminal" />}
        </RowFacts>
        {isOpen && !isCurrent && <span className="unseen">Open in another pane</span>}
      </button>
      <MoreActions row={row} />
    </li>
  );
});
