import { z } from 'zod';
import type { ArchiveRule } from '#main/hermes/history/chat-list';
import { OWN_SOURCE } from '#main/hermes/quirks';
import type { Cache } from '#main/store/cache';
import { turnSchema } from '#main/store/turn-schema';
import { type Failure, toFailure } from '#shared/failure';
import type { ChatList, ChatListQuery } from '#shared/sessions';
import type { Turn } from '#shared/transcript/model';
import { asListed } from './chat-details';
import type { ChatContext } from './context';

const CACHED_TURNS = 100;

/** Starts the name of each profile's cached list of chats. */
const LIST = 'list:';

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
    if (isCached && query.folder === undefined) cache?.set(name, list.chats);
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

export function cacheChat(
  cache: Cache,
  sessionId: string,
  chat: { title: string | null; source: string; turns: Turn[] },
): void {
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
