import type { ReactNode } from 'react';
import { MenuItem, MenuSeparator } from '../ui/Menu';
import { attempt } from '../ui/toast-store';
import { askToDeleteAll, askToRename, exportChat, forkChat } from './chat-actions';
import { archiveChats, markChats, pinChats, unarchiveChats } from './filing';
import type { Listed } from './listing';
import { openBeside } from './navigation';
import { targetsOf } from './row-input';
import { toggleSelected, useSelection } from './selection';

/** The items of "More actions" and of the right-click menu. */
export function ChatMenuItems({ row, canSelect = false }: { row: Listed; canSelect?: boolean }): ReactNode {
  const { chatId, sessionId, title, otherSource, isArchived } = row;
  const chats = targetsOf(row);
  const isOne = chats.length === 1;
  const arePinned = chats.every(({ pinned }) => pinned);
  const hasUnread = chats.some(({ state }) => state === 'unread');
  return (
    <>
      {isOne ? (
        <MenuItem onChoose={() => openBeside(chatId)}>Open beside</MenuItem>
      ) : (
        <p className="menu-note">{chats.length} chats</p>
      )}
      {chats.some((chat) => chat.sessionId !== null) && (
        <MenuItem onChoose={() => attempt(pinChats(chats, !arePinned))}>{arePinned ? 'Unpin' : 'Pin'}</MenuItem>
      )}
      <MenuItem onChoose={() => attempt(markChats(chats, !hasUnread))}>
        {hasUnread ? 'Mark as read' : 'Mark as unread'}
      </MenuItem>
      {canSelect && (
        <MenuItem onChoose={() => toggleSelected(chatId)}>
          {useSelection.getState().chatIds.includes(chatId) ? 'Deselect' : 'Select'}
        </MenuItem>
      )}
      {isOne && (
        <>
          <MenuSeparator />
          <MenuItem onChoose={() => askToRename(chatId, title)}>Rename</MenuItem>
          {sessionId !== null && otherSource === null && <MenuItem onChoose={() => forkChat(chatId)}>Fork</MenuItem>}
          <MenuItem onChoose={() => exportChat(chatId, 'md')}>Export as Markdown</MenuItem>
          <MenuItem onChoose={() => exportChat(chatId, 'json')}>Export as JSON</MenuItem>
        </>
      )}
      <MenuSeparator />
      <MenuItem onChoose={() => attempt(isArchived ? unarchiveChats(chats) : archiveChats(chats))}>
        {isArchived ? 'Unarchive' : 'Archive'}
      </MenuItem>
      <MenuItem onChoose={() => askToDeleteAll(chats)}>Delete</MenuItem>
    </>
  );
}
