import type { Hermes } from './hermes';
import type { Quirks } from './quirks';

/** The session that gives an agent the chat's latest context. A database that cannot be read is reported by the timeline. */
export async function sessionToLoad(
  hermes: Hermes,
  quirks: Quirks,
  sessionId: string,
  signal: AbortSignal,
): Promise<string> {
  if (quirks.copiesChainToRoot) return sessionId;
  return (await hermes.history()).activeSession(sessionId, signal).catch(() => sessionId);
}
