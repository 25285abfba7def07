import { isDeepStrictEqual } from 'node:util';
import { readConfig } from '#main/hermes/config';
import { expectedModel } from '#main/hermes/endpoints';
import type { Hermes } from '#main/hermes/hermes';
import type { StoredRoute } from '#main/hermes/history/chats';
import { configuredEffort } from '#main/hermes/model-config';
import { KnownChoices } from '#main/store/known-choices';
import type { Choice, SessionFacts, SessionOption } from '#shared/chat';
import { type Defaults, EFFORT, effortIn, namedById, UNSET_EFFORT, USUAL_EFFORTS } from '#shared/choices';
import type { ChatContext } from './context';

export type ChoiceContext = Pick<ChatContext, 'serverId' | 'hermes' | 'database' | 'log' | 'settings'>;

export async function knownChoices({ database, serverId, hermes }: ChoiceContext): Promise<KnownChoices> {
  return new KnownChoices(database, serverId, (await hermes.install()).home);
}

export async function readDefaults(context: ChoiceContext): Promise<Defaults> {
  const modelId = (await knownChoices(context)).defaultModel.get();
  const { defaultEffort, defaultMode } = context.settings();
  return { modelId, effort: defaultEffort, modeId: defaultMode };
}

/** Keeps the lists of an agent that has opened a session, for chats that have no agent yet. */
export async function keepOffer(context: ChoiceContext, facts: SessionFacts): Promise<void> {
  const { version, models, modes, options } = facts;
  const efforts = effortIn(options)?.choices ?? null;
  const offer = { version, usesExtension: context.settings().useExtension, models, modes, efforts };
  const known = await knownChoices(context);
  if (!isDeepStrictEqual(known.offer(), offer)) known.saveOffer(offer);
}

/**
 * What an agent would say of this session's settings, by Hermes's config and database and what the last agent
 * offered. Loading a session to find out would make Hermes rewrite it. `chosenId` is the model that the user picked.
 */
export async function expectedFacts(
  context: ChoiceContext,
  sessionId: string | null,
  chosenId: string | null,
  signal: AbortSignal,
): Promise<Partial<SessionFacts>> {
  const { hermes } = context;
  const [known, { values }, route] = await Promise.all([
    knownChoices(context),
    readConfig(hermes, signal),
    sessionId === null ? {} : routeAtLoad(hermes, sessionId, signal),
  ]);
  const { useExtension } = context.settings();
  const last = known.offer();
  const offer = last?.usesExtension === useExtension ? last : undefined;
  const model = expectedModel(values, route);
  const listed = [...(model ? [model] : []), ...(offer?.models ?? [])];
  const chosen = [...listed, ...(known.inventory()?.value?.models ?? [])].find(({ id }) => id === chosenId);
  const efforts = offer ? offer.efforts : useExtension ? USUAL_EFFORTS.map(namedById) : null;
  const effort = configuredEffort(values, (chosen ?? model)?.name ?? '', offer?.version ?? null);
  return {
    models: [...new Map([...listed, ...(chosen ? [chosen] : [])].map((each) => [each.id, each])).values()],
    modelId: model?.id ?? null,
    modes: offer?.modes ?? [],
    modeId: offer?.modes[0]?.id ?? null,
    options: efforts ? [effortOption(efforts, effort)] : [],
  };
}

/** A chat that no agent can load goes on in a copy, which takes the configured model. */
async function routeAtLoad(hermes: Hermes, sessionId: string, signal: AbortSignal): Promise<Partial<StoredRoute>> {
  const history = await hermes.history();
  const [chat, route] = await Promise.all([history.chat(sessionId, signal), history.route(sessionId, signal)]);
  return (chat?.canContinue && route) || {};
}

function effortOption(listed: Choice[], configured: string): SessionOption {
  const levels = listed.filter(({ id }) => id !== UNSET_EFFORT);
  const option = { id: EFFORT, name: 'Reasoning effort' };
  if (levels.some(({ id }) => id === configured)) return { ...option, choices: levels, current: configured };
  return { ...option, choices: [namedById(UNSET_EFFORT), ...levels], current: UNSET_EFFORT };
}
