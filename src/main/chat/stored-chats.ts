import type { StoredChat } from '#shared/sessions';
import type { ChatContext } from './context';

type Context = Pick<ChatContext, 'hermes' | 'index'>;

/** A chat that was never typed in here goes by its session's id. */
export function chatIdOf({ index }: Pick<Context, 'index'>, { sessionId }: StoredChat): string {
  return index.findBySession(sessionId)?.id ?? sessionId;
}

export function sessionIdsOf({ index }: Pick<Context, 'index'>, chatIds: string[]): string[] {
  return chatIds.map((id) => index.find(id)?.sessionId ?? id);
}

/** What Hermes's database has of these chats now, by our id of each. */
export async function readStoredChats(
  context: Context,
  chatIds: string[],
  signal: AbortSignal,
): Promise<Map<string, StoredChat>> {
  if (chatIds.length === 0) return new Map();
  const chats = await (await context.hermes.history()).chats(sessionIdsOf(context, chatIds), signal);
  signal.throwIfAborted();
  return new Map(chats.map((chat) => [chatIdOf(context, chat), chat]));
}
