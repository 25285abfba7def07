// Opens a chat and switches its model so that each endpoint gets only its own key. `endpoints.ts` has the rules.
import type { Failure } from '#shared/failure';
import { whyMissing } from '#shared/extension';
import type { Agent } from './acp/agent';
import {
  endpointAtRisk,
  hasOtherKey,
  hostOf,
  mayGetWrongKey,
  modelIdAt,
  type ModelSwitch,
  planSwitch,
} from './endpoints';
import type { Hermes } from './hermes';
import type { StoredRoute } from './history/chats';
import { readLayout } from './layout';
import { readProviderSetup } from './provider-setup';

/**
 * To be awaited after the chat is loaded or forked, and before any prompt. It names the chat's endpoint to Hermes,
 * and gives a warning for the user if a key may have gone astray during the load.
 */
export type RestoreEndpoint = (agent: Agent) => Promise<Failure | null>;

/**
 * For a stored chat that plain `hermes acp` would open with another endpoint's key. Null for any other chat. To be
 * called before the load, which rewrites what is read here.
 */
export async function prepareEndpoint(
  hermes: Hermes,
  sessionId: string,
  signal: AbortSignal,
): Promise<RestoreEndpoint | null> {
  const route = await storedRoute(hermes, sessionId, signal);
  const { url, model } = route;
  if (!url || !model || !mayGetWrongKey(route)) return null;
  // Like the database, a config.yaml that we cannot read is reported elsewhere, and must not keep the chat from opening.
  const setup = await readProviderSetup(hermes, signal).catch(() => null);
  const endpoint = setup && endpointAtRisk(setup.config, route);
  if (!endpoint || (await hasGateway(hermes, signal))) return null;

  return async (agent) => {
    if (agent.isViewer) return null;
    const whyNot = hasOtherKey(setup) ? whyMissing(agent.extension.status, 'own_keys') : null;
    const named: ModelSwitch | null = endpoint.name
      ? { modelId: modelIdAt(endpoint.name, model), by: 'request' }
      : null;
    // Plain Hermes cannot be told the key of an endpoint that has no name, so there the chat moves to the main one.
    const plan = named ?? (whyNot === null ? null : planSwitch(setup, endpoint, `custom:${model}`));
    if (plan && (whyNot !== null || plan.modelId !== agent.facts.modelId))
      await apply(plan, agent, agent.facts.modelId);
    if (whyNot === null) return null;
    const moved = named ? '' : ' That endpoint has no name in config.yaml, so the chat goes on at the main one.';
    return {
      kind: 'provider',
      cause: `While it opened this chat, Hermes may have sent your main provider's key to ${hostOf(url)}.${moved}`,
      remedy: "Petasos's extension prevents this. It needs to be on, and the `hermes` that Hermes's installer made.",
      details: whyNot,
    };
  };
}

/** Gives the id that the model has after the switch. */
export async function switchModel(
  hermes: Hermes,
  agent: Agent,
  sessionId: string,
  chosenId: string,
  signal: AbortSignal,
): Promise<string> {
  const route = await storedRoute(hermes, sessionId, signal);
  const isAtRisk = !agent.isViewer && mayGetWrongKey(route) && !(await hasGateway(hermes, signal));
  const setup = isAtRisk ? await readProviderSetup(hermes, signal) : null;
  const current = setup && endpointAtRisk(setup.config, route);
  // The extension finds the address and key of any endpoint that config.yaml names.
  const isExact = agent.extension.has('models') && current?.name !== null;
  const plan: ModelSwitch =
    setup && !isExact ? planSwitch(setup, current, chosenId) : { modelId: chosenId, by: 'request' };
  await apply(plan, agent, chosenId);
  return (agent.extension.has('models') && agent.facts.modelId) || plan.modelId;
}

function apply({ modelId, by }: ModelSwitch, agent: Agent, listedAs?: string | null): Promise<void> {
  return by === 'command' ? agent.setModelByCommand(modelId) : agent.setModel(modelId, listedAs);
}

/** The fault is in the code that builds an agent inside `hermes acp`. A gateway's viewer builds none. */
async function hasGateway(hermes: Hermes, signal: AbortSignal): Promise<boolean> {
  return (await readLayout(hermes.host, await hermes.install(), signal)).hasGateway;
}

/** A database that cannot be read is reported by the chat's timeline, and must not keep the chat from opening. */
async function storedRoute(hermes: Hermes, sessionId: string, signal: AbortSignal): Promise<Partial<StoredRoute>> {
  const history = await hermes.history();
  return (await history.route(sessionId, signal).catch(() => null)) ?? {};
}
