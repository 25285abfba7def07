import { setTimeout as sleep } from 'node:timers/promises';
import type { Agent } from '#main/hermes/acp/agent';
import { isBackgroundWorkRunning } from '#main/hermes/background-work';
import type { Hermes } from '#main/hermes/hermes';
import type { AgentMemory } from './agent-memory';

const BACKGROUND_CHECK_MS = 5000;

interface Parts {
  hermes: Hermes;
  agent: Agent;
  memory: AgentMemory;
  signal: AbortSignal;
  onEnded: () => void;
}

/** Follows the subagents and commands that one agent has left running. */
export class AgentWork {
  constructor(private readonly parts: Parts) {}

  afterPrompt(): void {
    const { agent, memory } = this.parts;
    if (agent.turns.startedBackgroundWork && !memory.backgroundWork) void this.#follow();
  }

  /** Work that cannot be checked, as while the link is down, counts as running. */
  async #follow(): Promise<void> {
    const { hermes, agent, memory, signal, onEnded } = this.parts;
    const isRunning = (): Promise<boolean> =>
      sleep(BACKGROUND_CHECK_MS, undefined, { signal })
        .then(() => isBackgroundWorkRunning(hermes, agent.sessionId, signal))
        .catch(() => true);
    memory.backgroundWork = true;
    while (memory.backgroundWork && !signal.aborted)
      memory.backgroundWork = (await isRunning()) || agent.turns.isPrompted;
    if (!signal.aborted) onEnded();
  }
}
