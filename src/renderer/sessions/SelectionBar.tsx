import { Archive, ArchiveRestore, Pin, PinOff, Trash2, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from '../ui/IconButton';
import { attempt } from '../ui/toast-store';
import { askToDeleteAll } from './chat-actions';
import { archiveChats, pinChats, unarchiveChats } from './filing';
import type { Listed } from './listing';
import { onArchiveKey } from './row-input';
import { selectOnly } from './selection';

export function SelectionBar({ chats }: { chats: Listed[] }): ReactNode {
  const arePinned = chats.every(({ pinned }) => pinned);
  const areArchived = chats.every(({ isArchived }) => isArchived);
  return (
    <div
      className="selection-bar"
      role="group"
      aria-label="Selected chats"
      onKeyDown={(event) => onArchiveKey(event, chats)}
    >
      <span className="clipped grow" role="status">
        {chats.length} selected
      </span>
      <IconButton
        label={arePinned ? 'Unpin' : 'Pin'}
        icon={arePinned ? PinOff : Pin}
        onClick={() => attempt(pinChats(chats, !arePinned))}
      />
      <IconButton
        label={areArchived ? 'Unarchive' : 'Archive'}
        icon={areArchived ? ArchiveRestore : Archive}
        onClick={() => attempt(areArchived ? unarchiveChats(chats) : archiveChats(chats))}
      />
      <IconButton label="Delete" icon={Trash2} onClick={() => askToDeleteAll(chats)} />
      <IconButton label="Clear selection" icon={X} onClick={() => selectOnly([])} />
    </div>
  );
}
