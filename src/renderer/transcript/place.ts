import type { Rect, VirtualItem, Virtualizer } from '@tanstack/react-virtual';
import { acrossVisits, type ChatStore } from '../chat/chat-store';
import { listing } from '../sessions/listing';
import { useSessions } from '../sessions/session-store';
import { indexOfRow, type Rows } from './use-rows';

type List = Virtualizer<HTMLDivElement, HTMLDivElement>;

/** How a transcript stood when it was left. */
interface Place {
  /** The row at the top of the view, and how much of it was above. Null if the view kept to the end. */
  top: { key: string; offset: number } | null;
  measured: VirtualItem[];
  rect: Rect;
}

const NEVER_SEEN: Place = { top: null, measured: [], rect: { width: 0, height: 0 } };

const keptOf = acrossVisits(() => ({ place: NEVER_SEEN }));

export function keepPlace(chat: ChatStore, list: List, isFollowing: boolean): void {
  const offset = list.scrollOffset ?? 0;
  const row = isFollowing ? undefined : list.getVirtualItemForOffset(offset);
  keptOf(chat).place = {
    top: row ? { key: String(row.key), offset: offset - row.start } : null,
    measured: list.takeSnapshot(),
    rect: list.scrollRect ?? NEVER_SEEN.rect,
  };
}

/** Coming into view marks a chat as read, so one that is unread opens at its newest reply, wherever it was left. */
export function placeToOpen(chat: ChatStore, rows: Rows): Place {
  const { place } = keptOf(chat);
  if (!place.top) return place;
  const { id } = chat.getState();
  const isUnread = listing(useSessions.getState()).some(({ chatId, state }) => chatId === id && state === 'unread');
  return isUnread || indexOfRow(rows, place.top.key) < 0 ? { ...place, top: null } : place;
}

export function offsetOf({ top }: Place, list: List, rows: Rows): number {
  // This also lays the rows out.
  const end = list.getTotalSize();
  const row = top && list.measurementsCache[indexOfRow(rows, top.key)];
  return row ? row.start + top.offset : end;
}
