import type { ChatMark, StoredChat } from '#shared/sessions';
import type { Sessions } from './session-store';

export interface Listed extends ChatMark {
  /** Where a chat began that Hermes cannot load in place. */
  otherSource: string | null;
  pinned: boolean;
}

const DAY_MS = 24 * 60 * 60 * 1000;

/** Hermes's chats and those that only we have, pinned ones first and then the most recently active. */
export function listing({ chats, pinned, marks, project, cursor }: Sessions): Listed[] {
  const bySession = new Map(marks.map((mark) => [mark.sessionId, mark]));
  const pins = new Set(pinned.map(({ sessionId }) => sessionId));
  const stored = new Map([...(project ? [] : pinned), ...(chats ?? [])].map((chat) => [chat.sessionId, chat]));
  const fromHermes = [...stored.values()].map((chat: StoredChat): Listed => {
    const mark = bySession.get(chat.sessionId);
    return {
      ...chat,
      otherSource: chat.canContinue ? null : chat.source,
      chatId: mark?.chatId ?? chat.chatId ?? chat.sessionId,
      state: mark?.state ?? null,
      pinned: pins.has(chat.sessionId),
    };
  });
  const oldestListed = cursor === null ? 0 : (chats?.at(-1)?.activeAt ?? 0);
  const ours = marks
    .filter(({ sessionId, folder }) => !stored.has(sessionId ?? '') && (!project || folder === project.path))
    .filter(({ state, activeAt }) => state !== null || activeAt >= oldestListed)
    .map((mark): Listed => ({ ...mark, otherSource: null, pinned: false }));
  return [...fromHermes, ...ours].sort((a, b) => Number(b.pinned) - Number(a.pinned) || b.activeAt - a.activeAt);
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
