import { z } from 'zod';
import type { ArchiveRule } from '#main/hermes/history/chat-list';
import { OWN_SOURCE } from '#main/hermes/quirks';
import type { Cache } from '#main/store/cache';
import { turnSchema } from '#main/store/turn-schema';
import { type Failure, toFailure } from '#shared/failure';
import type { ChatList, ChatListQuery, StoredChat } from '#shared/sessions';
import type { Turn } from '#shared/transcript/model';
import { asListed } from './chat-details';
import type { ChatContext } from './context';

const CACHED_TURNS = 100;

/** A turn with fewer parts is copied at each change. */
const SHORT_TURN_PARTS = 20;

/** Starts the name of each profile's cached list of chats. */
const LIST = 'list:';

/** Each step of a running turn changes its chat's time. The saved list follows that alone only this often. */
const LIST_TIMES_MS = 60_000;

const listSchema = z.array(
  z
    .object({
      sessionId: z.string(),
      chatId: z.string().optional(),
      tipId: z.string(),
      title: z.string(),
      isTitled: z.boolean(),
      source: z.string(),
      // An older release of ours did not save it.
      canContinue: z.boolean().optional(),
      folder: z.string().nullable(),
      activeAt: z.number(),
      isArchived: z.boolean().optional(),
    })
    .transform((chat) => ({ ...chat, canContinue: chat.canContinue ?? chat.source === OWN_SOURCE })),
);

const chatSchema = z.object({ title: z.string().nullable(), source: z.string(), turns: z.array(turnSchema) });

export function isOutOfReach({ kind }: Failure): boolean {
  return kind === 'connection' || kind === 'login' || kind === 'host-key';
}

/** Whether the work may well succeed once the link to the server is back. */
export function isLinkFailure(failure: Failure): boolean {
  return isOutOfReach(failure) || failure.kind === 'timeout';
}

/** The list of chats, from the cache if the server is out of reach. */
export async function listChats(
  { hermes, cache, index }: ChatContext,
  query: ChatListQuery,
  signal: AbortSignal,
  archive?: ArchiveRule,
): Promise<ChatList> {
  const isCached = query.cursor === undefined && query.archived === undefined;
  const name = `${LIST}${hermes.profile ?? ''}`;
  try {
    const stored = await (await hermes.history()).list(query, signal, archive);
    const list = {
      ...stored,
      chats: await asListed(stored.chats, { hermes, index }, signal),
    };
    if (cache && isCached && query.folder === undefined) cacheList(cache, name, list.chats);
    return list;
  } catch (error) {
    const cached = isCached && isOutOfReach(toFailure(error)) ? cache?.get(name, listSchema) : undefined;
    if (!cached) throw error;
    const chats = cached.value.filter(
      (chat) => chat.folder === (query.folder ?? chat.folder) && !archive?.isArchived(chat),
    );
    return { chats, cursor: null, cachedAt: cached.savedAt };
  }
}

function cacheList(cache: Cache, name: string, chats: StoredChat[]): void {
  const saved = cache.get(name, listSchema);
  const withoutTimes = (list: z.infer<typeof listSchema>): string =>
    JSON.stringify(list.map((chat) => ({ ...chat, activeAt: 0 })));
  const isRecent = saved && Date.now() - saved.savedAt < LIST_TIMES_MS;
  if (!isRecent || withoutTimes(saved.value) !== withoutTimes(listSchema.parse(chats))) cache.set(name, chats);
}

export interface ChatCopy {
  title: string | null;
  source: string;
  turns: Turn[];
}

/** A copy is written whole, so one of a turn that another program is working on waits until that has grown by a quarter. */
export function isOutdated(saved: ChatCopy, now: ChatCopy): boolean {
  if (saved.title !== now.title || saved.source !== now.source || saved.turns.length !== now.turns.length) return true;
  return now.turns.some((turn, index) => {
    const old = saved.turns[index];
    if (!old || turn === old) return !old;
    const isWorking = turn === now.turns.at(-1) && turn.outcome.type === 'done' && turn.parts.at(-1)?.type === 'tool';
    const growth = turn.parts.length / old.parts.length;
    return !(isWorking && turn.id === old.id && growth >= 1 && growth < 1.25 && old.parts.length >= SHORT_TURN_PARTS);
  });
}

export function cacheChat(cache: Cache, sessionId: string, chat: ChatCopy): void {
  cache.set(sessionId, { ...chat, turns: chat.turns.slice(-CACHED_TURNS) });
}

/** The lists go too, since a chat's title there may be its first prompt. The next listing saves one again. */
export function uncacheChat(cache: Cache, sessionIds: string[]): void {
  for (const id of sessionIds) cache.remove(id);
  cache.removeStartingWith(LIST);
}

export function cachedChat(
  cache: Cache,
  sessionId: string,
): { value: z.infer<typeof chatSchema>; savedAt: number } | undefined {
  return cache.get(sessionId, chatSchema);
}
