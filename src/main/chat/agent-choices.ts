import pLimit from 'p-limit';
import type { Agent } from '#main/hermes/acp/agent';
import type { Hermes } from '#main/hermes/hermes';
import { switchModel } from '#main/hermes/own-keys';
import { type Failure, isFailure, toFailure } from '#shared/failure';
import type { Chosen } from './chat-session';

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

  /** Hermes forgets the mode with its process. A choice that it now refuses must not keep the chat from opening. */
  async restore({ modelId, modeId, options = {} }: Chosen, loadedModelId?: string | null): Promise<void> {
    const { facts } = this.parts.agent;
    const isOther = ([id, value]: [string, string]): boolean =>
      (facts.options ?? []).some((option) => option.id === id && option.current !== value);
    try {
      await this.choose({
        ...(modelId !== facts.modelId && modelId !== loadedModelId && { modelId }),
        ...(modeId !== facts.modeId && { modeId }),
        options: Object.fromEntries(Object.entries(options).filter(isOther)),
      });
    } catch (error) {
      if (isFailure(error, 'agent-died')) throw error;
      this.parts.onTrouble(toFailure(error));
    }
  }

  async #setModel(modelId: string): Promise<string> {
    const { hermes, agent, signal } = this.parts;
    const sessionId = this.parts.sessionId();
    if (sessionId === null) return modelId;
    return this.#modelSwitches(() => switchModel(hermes, agent, sessionId, modelId, signal));
  }
}
