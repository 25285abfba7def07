import { folderName } from '#shared/folder-name';
import type { ChatMark, StoredChat } from '#shared/sessions';
import { formatDay, formatTime } from '../ui/clock';
import type { Sessions } from './session-store';

export interface Listed extends ChatMark {
  /** Where a chat began that Hermes cannot load in place. */
  otherSource: string | null;
  pinned: boolean;
}

const DAY_MS = 24 * 60 * 60 * 1000;

/** Hermes's chats and those that only we have, pinned ones first and then the most recently active. */
export function listing(sessions: Sessions): Listed[] {
  const { chats, pinned, marks, cursor, archived } = sessions;
  const project = archived ? null : sessions.project;
  const stored = new Map([...(project ? [] : pinned), ...(chats ?? [])].map((chat) => [chat.sessionId, chat]));
  const oldestListed = cursor === null ? 0 : (chats?.at(-1)?.activeAt ?? 0);
  const fromHermes = asRows([...stored.values()], sessions);
  // A chat that has just moved to a copy is still listed under its old session.
  const listedIds = new Set(fromHermes.map(({ chatId }) => chatId));
  const ours = [...marks, ...terminalsOnly(sessions)]
    .filter(({ chatId, folder }) => !listedIds.has(chatId) && (!project || folder === project.path))
    .filter(({ state, activeAt }) => state !== null || activeAt >= oldestListed)
    .map((mark): Listed => ({ ...mark, otherSource: null, pinned: false }));
  return [...fromHermes, ...ours]
    .filter(({ isArchived }) => isArchived === archived)
    .sort((a, b) => Number(b.pinned) - Number(a.pinned) || b.activeAt - a.activeAt);
}

/** The chats that have nothing but a terminal, not even a draft. */
export function terminalsOnly({ terminals, marks }: Sessions): ChatMark[] {
  return terminals.filter(({ chatId }) => !marks.some((mark) => mark.chatId === chatId));
}

/** Stored chats, with what we know of each. */
export function asRows(chats: StoredChat[], { marks, pinned }: Pick<Sessions, 'marks' | 'pinned'>): Listed[] {
  const bySession = new Map(marks.map((mark) => [mark.sessionId, mark]));
  const pins = new Set(pinned.map(({ sessionId }) => sessionId));
  return chats.map(
    ({ sessionId, chatId, title, folder, activeAt, source, canContinue, isUnread, isArchived = false }) => {
      const mark = bySession.get(sessionId);
      return {
        chatId: mark?.chatId ?? chatId ?? sessionId,
        sessionId,
        title: mark?.isWatched ? mark.title : title,
        folder,
        activeAt,
        otherSource: canContinue ? null : source,
        state: mark?.state ?? (isUnread ? 'unread' : null),
        isArchived,
        pinned: pins.has(sessionId) && !isArchived,
      };
    },
  );
}

/** Where it works, or where it began if that was not here. */
export function placeOf({ otherSource, folder }: Listed): string | null {
  return otherSource === null ? folder && folderName(folder) : sourceName(otherSource);
}

/** The time of day where the heading above names the day, else the date. */
export function timeOf(row: Listed, now = Date.now()): string {
  return /^(Today|Yesterday)$/.test(groupOf(row, now)) ? formatTime(row.activeAt) : formatDay(row.activeAt);
}

export function byDate(rows: Listed[], now = Date.now()): [name: string, rows: Listed[]][] {
  return [...Map.groupBy(rows, (row) => groupOf(row, now))];
}

function groupOf({ pinned, activeAt }: Listed, now: number): string {
  if (pinned) return 'Pinned';
  const midnight = (at: number): number => new Date(at).setHours(0, 0, 0, 0);
  const days = Math.round((midnight(now) - midnight(activeAt)) / DAY_MS);
  if (days < 2) return days < 1 ? 'Today' : 'Yesterday';
  if (days < 30) return days < 7 ? 'Previous 7 days' : 'Previous 30 days';
  return 'Older';
}

export function sourceName(source: string): string {
  return source === 'cli' ? 'CLI' : source.charAt(0).toUpperCase() + source.slice(1);
}
