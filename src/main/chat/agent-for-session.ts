import type { StartingAgent } from '#main/hermes/hermes';
import { prepareEndpoint } from '#main/hermes/own-keys';
import type { ChatContext } from './context';

/** An agent that is about to open this stored session, or a new one. Switching the extension off must cost no key. */
export async function takeAgentFor(
  { hermes, pool }: Pick<ChatContext, 'hermes' | 'pool'>,
  sessionId: string | null,
  folder: string,
  signal: AbortSignal,
): Promise<StartingAgent> {
  const isKeyAtRisk = !hermes.usesExtension && sessionId !== null && (await prepareEndpoint(hermes, sessionId, signal));
  signal.throwIfAborted();
  return isKeyAtRisk ? hermes.startAgent(folder, signal, 'own_keys') : pool.take(folder, signal);
}
