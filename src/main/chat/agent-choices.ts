import pLimit from 'p-limit';
import type { Agent } from '#main/hermes/acp/agent';
import { withoutEndpoint } from '#main/hermes/endpoints';
import type { Hermes } from '#main/hermes/hermes';
import { switchModel } from '#main/hermes/own-keys';
import { EFFORT } from '#shared/choices';
import { type Failure, FailureError, isFailure, toFailure } from '#shared/failure';
import { type Chosen, merged, type Restoration } from './chat-session';

interface Parts {
  hermes: Hermes;
  agent: Agent;
  /** The chat's own id of its session, once that is open. */
  sessionId: () => string | null;
  signal: AbortSignal;
  onTrouble: (failure: Failure) => void;
}

/** Gives one agent the model, mode and options that the user has chosen. */
export class AgentChoices {
  readonly #modelSwitches = pLimit(1);

  constructor(private readonly parts: Parts) {}

  /** Settles when no switch of the model is under way. A prompt waits for it, so that it goes to the chosen model. */
  get settled(): Promise<void> {
    return this.#modelSwitches(() => undefined);
  }

  /** Gives the choice as it was made: after a switch, a model's id may name its endpoint. */
  async choose(chosen: Chosen): Promise<Chosen> {
    const { settings } = this.parts.agent;
    const { modelId, modeId, options = {} } = chosen;
    const made = modelId ? { ...chosen, modelId: await this.#setModel(modelId) } : chosen;
    if (modeId) await settings.setMode(modeId);
    for (const [id, value] of Object.entries(options)) await settings.setOption(id, value);
    return made;
  }

  /**
   * Hermes forgets the mode and the options with its process. A choice that it now refuses is told, and keeps neither
   * the other choices from being made nor the chat from opening.
   */
  async restore(restoration: Restoration, loadedModelId?: string | null): Promise<void> {
    const kept = await restoration.kept();
    // A typed /model may have left an id that lacks its endpoint's name, and would now mean the main endpoint.
    const isLoaded = loadedModelId && [loadedModelId, withoutEndpoint(loadedModelId)].includes(kept.modelId ?? '');
    let next: Chosen | null = merged({ ...kept, ...(isLoaded && { modelId: null }) }, restoration.takePending() ?? {});
    for (; next; next = restoration.takePending()) {
      const { modelId, modeId, options = {} } = next;
      if (modelId) await this.#restoreOne(restoration, `the model ${modelId}`, { modelId });
      if (modeId) await this.#restoreOne(restoration, `the mode ${modeId}`, { modeId });
      for (const [id, value] of Object.entries(options)) {
        const option = this.parts.agent.facts.options?.find((offered) => offered.id === id);
        if (option)
          await this.#restoreOne(restoration, `the ${option.name.toLowerCase()} ${value}`, {
            options: { [id]: value },
          });
      }
    }
    restoration.end();
  }

  async #restoreOne(restoration: Restoration, what: string, chosen: Chosen): Promise<void> {
    const { agent, signal } = this.parts;
    try {
      // Hermes takes a mode that it does not know for its first one, and says nothing.
      if (chosen.modeId && !agent.facts.modes?.some(({ id }) => id === chosen.modeId))
        throw new FailureError({ kind: 'invalid', cause: 'Hermes does not offer it.', remedy: '' });
      const made = this.#isSet(chosen) ? chosen : await this.choose(chosen);
      signal.throwIfAborted();
      restoration.onMade(made);
    } catch (error) {
      if (signal.aborted || isFailure(error, 'agent-died') || isFailure(error, 'connection')) throw error;
      restoration.onRefused(chosen);
      const failure = toFailure(error);
      const remedy = 'Choose another below the message. The defaults for new chats are in Settings.';
      this.parts.onTrouble({ ...failure, cause: `This chat goes on without ${what}. ${failure.cause}`, remedy });
    }
  }

  #isSet({ modelId, modeId, options = {} }: Chosen): boolean {
    const { facts, extension } = this.parts.agent;
    if (modelId) return modelId === facts.modelId;
    if (modeId) return modeId === facts.modeId;
    // An effort that only happens to be the configured one would change with the model.
    if (EFFORT in options && extension.has('effort')) return false;
    return (facts.options ?? []).some(({ id, current }) => options[id] === current);
  }

  async #setModel(modelId: string): Promise<string> {
    const { hermes, agent, signal } = this.parts;
    const sessionId = this.parts.sessionId();
    if (sessionId === null) return modelId;
    return this.#modelSwitches(() => switchModel(hermes, agent, sessionId, modelId, signal));
  }
}
