import { isDeepStrictEqual } from 'node:util';
import { NO_SESSION_FACTS, type SessionFacts } from '#shared/chat';
import { EFFORT } from '#shared/choices';
import { messageOf } from '#shared/failure';
import type { ChatDetails } from './chat-details';
import { type ChoiceContext, expectedFacts, keepOffer, readDefaults } from './profile-choices';

/** What the user has picked of a session's settings. `options` is by the option's id. */
export interface Chosen {
  modelId?: string | null;
  modeId?: string | null;
  options?: Record<string, string>;
}

/** How a new agent gets the chat's choices. */
export interface Restoration {
  /** What was chosen for earlier agents. In a new chat, the defaults fill in the rest. */
  kept(): Promise<Chosen>;
  /** What was chosen while no agent could take it. The user may add to it until the restoration ends. */
  takePending(): Chosen | null;
  onMade(chosen: Chosen): void;
  onRefused(chosen: Chosen): void;
  end(): void;
}

export function merged(earlier: Chosen, later: Chosen): Chosen {
  return {
    modelId: later.modelId ?? earlier.modelId ?? null,
    modeId: later.modeId ?? earlier.modeId ?? null,
    options: { ...earlier.options, ...later.options },
  };
}

/** What a chat's agents have said of its session, and what the user has chosen for it. Both outlast an agent. */
export class ChatSession {
  facts = NO_SESSION_FACTS;
  #told = NO_SESSION_FACTS;
  /** Stands in for what an agent says, until one has opened the session. */
  #expected: Partial<SessionFacts> | null = {};
  /** Shown as chosen, though no agent has confirmed it yet. */
  #unconfirmed: Chosen = {};
  #pending: Chosen | null = null;

  constructor(
    private readonly context: ChoiceContext,
    private readonly details: Pick<ChatDetails, 'entry' | 'change' | 'save'>,
    private readonly onChange: () => void,
    private readonly signal: AbortSignal,
  ) {
    this.#inBackground('read the settings of a chat', this.#expect());
  }

  learn(facts: Partial<SessionFacts>): void {
    this.#told = { ...this.#told, ...facts };
    if (facts.modes) this.#expected = null;
    this.#show();
  }

  /** The agent has taken these. */
  remember(chosen: Chosen): void {
    this.details.change(merged(this.details.entry, chosen));
  }

  /** Shows these as chosen, and keeps them for the next agent. */
  postpone(chosen: Chosen): void {
    this.remember(chosen);
    // A chat that has only been looked at has no entry in our store yet.
    if (this.details.entry.sessionId !== null) this.details.save();
    this.#pending = merged(this.#pending ?? {}, chosen);
    this.#unconfirmed = merged(this.#unconfirmed, chosen);
    this.#show();
    if (chosen.modelId) this.#inBackground('read the settings of a chat', this.#expect());
  }

  /** `isKept` is for a session that has its settings, which others may have changed. */
  takeToRestore(isKept: boolean): Restoration {
    return {
      kept: async () => (isKept ? {} : this.#withDefaults()),
      takePending: () => {
        const pending = this.#pending;
        this.#pending = null;
        return pending;
      },
      onMade: (chosen) => this.remember(merged(chosen, this.#pending ?? {})),
      onRefused: (chosen) => this.#forget(chosen),
      end: () => {
        this.#unconfirmed = {};
        this.#show();
        this.#inBackground('keep what the agent offers', keepOffer(this.context, this.#told));
      },
    };
  }

  async #withDefaults(): Promise<Chosen> {
    if (this.details.entry.sessionId !== null) return merged({}, this.details.entry);
    const { modelId, modeId, effort } = await readDefaults(this.context);
    return merged({ modelId, modeId, options: effort === null ? {} : { [EFFORT]: effort } }, this.details.entry);
  }

  /** Otherwise the next agent would be refused again, or would change the chat long after the user chose. */
  #forget({ modelId, modeId, options = {} }: Chosen): void {
    const { entry } = this.details;
    this.details.change({
      ...(modelId === entry.modelId && { modelId: null }),
      ...(modeId === entry.modeId && { modeId: null }),
      options: Object.fromEntries(Object.entries(entry.options).filter(([id, value]) => options[id] !== value)),
    });
  }

  async #expect(): Promise<void> {
    const { modelId = null } = await this.#withDefaults();
    if (!this.#expected) return;
    const expected = await expectedFacts(this.context, this.details.entry.sessionId, modelId, this.signal);
    const chosen = await this.#withDefaults();
    if (!this.#expected) return;
    this.#expected = expected;
    this.#unconfirmed = chosen;
    this.#show();
  }

  #show(): void {
    const facts = { ...this.#told, ...this.#expected };
    const { modelId, modeId, options: chosen = {} } = this.#unconfirmed;
    const options = facts.options.map((option) => ({ ...option, current: chosen[option.id] ?? option.current }));
    const isSame = isDeepStrictEqual(options, this.facts.options);
    this.facts = {
      ...facts,
      modelId: modelId ?? facts.modelId,
      modeId: modeId ?? facts.modeId,
      options: isSame ? this.facts.options : options,
    };
    this.onChange();
  }

  /** A Hermes or a config that cannot be read is reported where the chat starts its agent. */
  #inBackground(what: string, work: Promise<void>): void {
    work.catch((error: unknown) => {
      if (!this.signal.aborted) this.context.log('app', `Could not ${what}: ${messageOf(error)}`);
    });
  }
}
