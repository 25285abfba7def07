import type { Quirks } from '#main/hermes/quirks';
import { messageOf } from '#shared/failure';
import type { ChatDetails } from './chat-details';
import type { ChatContext } from './context';
import { cacheChat, cachedChat, isOutOfReach } from './offline';
import type { StoredSource, Timeline } from './timeline/timeline';

export async function findStored({ hermes }: ChatContext, sessionId: string | null): Promise<StoredSource | null> {
  if (sessionId === null) return null;
  const history = await hermes.history();
  return { pages: history.pages(sessionId), result: (ref, signal) => history.result(ref, signal) };
}

/** The session that gives an agent the chat's latest context. A database that cannot be read is reported by the timeline. */
export async function sessionToLoad(
  { hermes }: ChatContext,
  quirks: Quirks,
  sessionId: string,
  signal: AbortSignal,
): Promise<string> {
  if (quirks.copiesChainToRoot) return sessionId;
  return (await hermes.history()).activeSession(sessionId, signal).catch(() => sessionId);
}

/** What goes with each read of a chat. The timeline reports a read that fails, so these, which fail with it, only log. */
export function followRead(
  context: ChatContext,
  details: ChatDetails,
  timeline: Timeline,
  read: Promise<void>,
  signal: AbortSignal,
): void {
  const rest = async (): Promise<void> => {
    await read;
    await timeline.settled();
    if (!signal.aborted) consultCache(context, details, timeline);
    if (context.settings().loadToolResults) await timeline.loadResults(() => true);
  };
  for (const work of [details.lookUp(signal), rest()]) {
    work.catch(
      (error: unknown) => signal.aborted || context.log('app', `Reading chat ${details.entry.id}: ${messageOf(error)}`),
    );
  }
}

function consultCache({ cache }: ChatContext, details: ChatDetails, timeline: Timeline): void {
  const { sessionId, title } = details.entry;
  const { failure } = timeline.status;
  const turns = timeline.storedTurns;
  if (!cache || sessionId === null) return;
  if (!failure && turns.length > 0) return cacheChat(cache, sessionId, { title, source: details.source, turns });
  const cached = failure && isOutOfReach(failure) && turns.length === 0 && cachedChat(cache, sessionId);
  if (!cached) return;
  details.source = cached.value.source;
  details.change({ title: title ?? cached.value.title });
  timeline.standIn(() => cached.value.turns, cached.savedAt);
}
