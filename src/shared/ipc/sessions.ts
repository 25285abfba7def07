import { z } from 'zod';
import type { ChatList, ChatMark, Project, SearchHit, StoredChat } from '../sessions';
import { call } from './call';
import { id, inChat } from './chat';

const words = z.string().max(500);

export const sessionCalls = {
  'sessions.list': call(
    z.object({
      limit: z.number().int().min(1).max(100_000),
      cursor: z.string().optional(),
      folder: z.string().optional(),
      sessionIds: z.array(id).optional(),
      automated: z.boolean(),
      archived: z.enum(['only', 'too']).optional(),
    }),
  ).returns<ChatList>(),
  /** Where Hermes's database was looked for, if there is none. */
  'sessions.missingDatabase': call(z.void()).returns<string | null>(),
  'sessions.marks': call(z.void()).returns<ChatMark[]>(),
  'sessions.pinned': call(z.void()).returns<StoredChat[]>(),
  'sessions.pin': call(z.object({ sessionId: id, pinned: z.boolean() })),
  'sessions.archive': call(inChat.extend({ archived: z.boolean() })),
  'sessions.markUnread': call(z.object({ chatIds: z.array(id), unread: z.boolean() })),
  'sessions.markAllRead': call(z.void()),
  'sessions.projects': call(z.void()).returns<{ projects: Project[]; problems: string[] }>(),
  /** Each search ends the one before. */
  'sessions.search': call(words).returns<SearchHit[]>(),
  /** The chats, however old, whose title has every one of the words. */
  'sessions.titled': call(words).returns<StoredChat[]>(),
  /** Loads the chat back to that row, and gives the turn that shows it. */
  'sessions.reach': call(inChat.extend({ row: z.number().int() })).returns<string | null>(),
  /** Loads every message and result of the chat in which the text stands. */
  'sessions.loadMatches': call(inChat.extend({ text: words.min(1) })),
  'sessions.gatewayAtRisk': call(z.void()).returns<boolean>(),
  'sessions.rename': call(inChat.extend({ title: z.string().trim().min(1).max(100) })),
  'sessions.delete': call(inChat),
  /** With no point, the fork has the whole chat. Gives whether it has the focus. */
  'sessions.fork': call(
    inChat.extend({ point: z.object({ turnId: z.string(), side: z.enum(['before', 'after']) }).optional() }),
  ).returns<boolean>(),
  /** Asks where, and gives that place. */
  'sessions.export': call(inChat.extend({ format: z.enum(['md', 'json']) })).returns<string | null>(),
  'sessions.profiles': call(z.void()).returns<{ current: string; all: string[] }>(),
  'sessions.switchProfile': call(z.string().regex(/^[a-z0-9][a-z0-9_-]{0,63}$/)),
};

export interface SessionPushes {
  /** Hermes's database has changed, or the way that its chats are filed. */
  'sessions.changed': null;
  'sessions.marked': ChatMark[];
}
