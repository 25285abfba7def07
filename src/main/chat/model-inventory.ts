import { z } from 'zod';
import { configStamp } from '#main/hermes/config';
import { choicesSchema } from '#main/store/known-choices';
import type { Choice } from '#shared/chat';
import type { Inventory } from '#shared/choices';
import { FailureError } from '#shared/failure';
import { type ChoiceContext, knownChoices } from './profile-choices';

/** Providers add models without any change of the config. */
const FRESH_FOR_MS = 60 * 60 * 1000;

/** Hermes gives each endpoint some seconds, one after the other. */
const FIND_WITHIN_MS = 90_000;

const answerSchema = z.object({ models: choicesSchema });

/**
 * The models of every provider in one profile. A process of its own lists them: a chat's agent has read `.env` long
 * ago, and must not be kept waiting by an endpoint.
 */
export class ModelInventory {
  #search: { stamp: string; found: Promise<Choice[] | null> } | null = null;

  constructor(
    private readonly context: ChoiceContext,
    private readonly signal: AbortSignal,
  ) {}

  async known(): Promise<Inventory | null> {
    const stored = (await knownChoices(this.context)).inventory();
    if (!stored?.value || !this.context.settings().useExtension) return null;
    // Where the server is out of reach, the search that follows says so.
    const stamp = await configStamp(this.context.hermes, this.signal).catch(() => null);
    const isStale = stamp !== stored.value.stamp || Date.now() - stored.savedAt > FRESH_FOR_MS;
    return { models: stored.value.models, isStale };
  }

  /** Null where the extension cannot list them. With `refresh`, Hermes too forgets the lists that it has. */
  async find(refresh = false): Promise<Inventory | null> {
    if (!this.context.settings().useExtension) return null;
    const stamp = await configStamp(this.context.hermes, this.signal);
    const search = this.#search?.stamp === stamp ? this.#search : { stamp, found: this.#askHermes(refresh) };
    this.#search = search;
    try {
      const models = await search.found;
      if (this.#search === search) (await knownChoices(this.context)).saveInventory(models && { models, stamp });
      return models && { models, isStale: false };
    } finally {
      if (this.#search === search) this.#search = null;
    }
  }

  async #askHermes(refresh: boolean): Promise<Choice[] | null> {
    const { hermes } = this.context;
    const [done, late] = [new AbortController(), AbortSignal.timeout(FIND_WITHIN_MS)];
    const signal = AbortSignal.any([this.signal, done.signal, late]);
    try {
      const { agent, initialized } = await hermes.startAgent((await hermes.host.facts(signal)).home, signal);
      await initialized;
      if (!agent.extension.has('models')) return null;
      return (await agent.extension.call('models', 'models', { refresh }, answerSchema)).models;
    } catch (error) {
      if (!late.aborted) throw error;
      const remedy = 'Check that your endpoints answer, then refresh.';
      throw new FailureError({ kind: 'timeout', cause: 'Hermes took too long to list the models.', remedy });
    } finally {
      done.abort();
    }
  }
}
