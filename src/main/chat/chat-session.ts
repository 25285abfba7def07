import { NO_SESSION_FACTS, type SessionFacts } from '#shared/chat';
import type { ChatDetails } from './chat-details';
import type { ChatContext } from './context';

/** What the user has picked of a session's settings. `options` is by the option's id. */
export interface Chosen {
  modelId?: string | null;
  modeId?: string | null;
  options?: Record<string, string>;
}

/** How a new agent gets the chat's choices. */
export type Restoration = Chosen;

/** What a chat's agents have said of its session, and what the user has chosen for it. Both outlast an agent. */
export class ChatSession {
  facts = NO_SESSION_FACTS;
  /** What was chosen while no agent could take it. */
  #pending: Chosen = {};

  constructor(
    readonly context: ChatContext,
    private readonly details: Pick<ChatDetails, 'entry' | 'change'>,
    private readonly onChange: () => void,
    readonly signal?: AbortSignal,
  ) {}

  learn(facts: Partial<SessionFacts>): void {
    this.facts = { ...this.facts, ...facts };
    this.onChange();
  }

  /** The agent has taken these. */
  remember({ options, ...kept }: Chosen): void {
    this.details.change({ ...kept, options: { ...this.details.entry.options, ...options } });
  }

  /** Shows these as chosen, and keeps them for the next agent. */
  postpone(chosen: Chosen): void {
    const { options = {}, ...kept } = chosen;
    this.remember(chosen);
    this.#pending = { ...this.#pending, ...kept, options: { ...this.#pending.options, ...options } };
    const shown = this.facts.options.map((option) => ({ ...option, current: options[option.id] ?? option.current }));
    this.learn({ ...kept, options: shown });
  }

  /** What a new agent is to be told. `isKept` is for a session that has its settings, which others may have changed. */
  takeToRestore(isKept: boolean): Restoration {
    const [pending, { modelId, modeId, options }] = [this.#pending, this.details.entry];
    this.#pending = {};
    return isKept ? pending : { modelId, modeId, options };
  }
}
