import type { Agent, AgentEvent } from '#main/hermes/acp/agent';
import type { Verdict } from '#main/hermes/acp/turn-verdict';
import { checkModelIsSet, isNamed } from '#main/hermes/model-config';
import { type AgentForChat, switchModel } from '#main/hermes/own-keys';
import { checkFolder } from '#main/host/paths';
import type { Message } from '#shared/chat';
import { type Failure, isFailure, toFailure } from '#shared/failure';
import type { Turn } from '#shared/transcript/model';
import { AgentMemory } from './agent-memory';
import { sessionToLoad } from './chat-reading';
import type { ChatContext } from './context';
import type { ChatEvent } from './machine';

/** What the agent needs of its chat. */
export interface AgentOwner {
  /** Where the chat lives and what the user chose for it. A chat with no prompt yet has no session to load. */
  describe(): Promise<{
    folder: string | null;
    sessionId: string | null;
    modelId: string | null;
    modeId: string | null;
  }>;
  dispatch(event: ChatEvent): void;
  onFolder(folder: string): void;
  onAgentEvent(event: AgentEvent): void;
  /** Hermes has loaded, and so rewritten, the session. */
  onLoaded(replay: () => Turn[]): Promise<void>;
  onTrouble(failure: Failure): void;
}

/** One process's time as a chat's agent. Once ended, it tells the chat nothing more. */
export class ChatAgent {
  readonly memory = new AgentMemory();
  agent: Agent | null = null;
  sessionId: string | null = null;
  /** Settles when no switch of the model is under way. A prompt waits for it, so that it goes to the chosen model. */
  modelSwitched: Promise<unknown> = Promise.resolve();
  #restoreEndpoint: AgentForChat['restoreEndpoint'];
  #folder = '';
  #prompting = false;
  readonly #life = new AbortController();

  constructor(
    private readonly context: ChatContext,
    private readonly owner: AgentOwner,
  ) {}

  /** `after` is the end of the process before this one: a session has one writer at a time. */
  spawn(after: Promise<void>): void {
    this.#startStep(async (signal) => {
      const { folder, sessionId } = await this.owner.describe();
      this.#folder = await checkFolder(this.context.hermes.host, folder ?? '~', signal);
      signal.throwIfAborted();
      this.owner.onFolder(this.#folder);
      const { agent, initialized, restoreEndpoint } = await this.context.pool.takeFor(sessionId, this.#folder, signal);
      this.agent = agent;
      this.#restoreEndpoint = restoreEndpoint;
      if (!signal.aborted) this.#listenTo(agent);
      await Promise.all([initialized, after]);
      const { version, takesImages, quirks } = agent.greeting;
      signal.throwIfAborted();
      this.owner.onAgentEvent({ type: 'facts', facts: { version, takesImages } });
      this.#dispatch({ type: 'spawned', loadLosesData: quirks.loadLosesData && sessionId !== null });
    });
  }

  openSession(): void {
    this.#startStep(async (signal) => {
      const { agent } = this;
      if (!agent) return;
      await agent.authenticate();
      this.#dispatch({ type: 'phase', phase: 'session' });
      const { sessionId } = await this.owner.describe();
      let loadedModelId: string | null | undefined;
      if (sessionId === null) {
        this.sessionId = await agent.newSession(this.#folder);
        if (!isNamed(agent.facts.modelId)) await checkModelIsSet(this.context.hermes, signal);
      } else {
        await this.context.relayed?.check();
        const latest = await sessionToLoad(this.context, agent.greeting.quirks, sessionId, signal);
        signal.throwIfAborted();
        const replay = await agent.loadSession(latest, this.#folder, () =>
          this.#dispatch({ type: 'phase', phase: 'history' }),
        );
        this.sessionId = sessionId;
        loadedModelId = agent.facts.modelId;
        const warning = await this.#restoreEndpoint?.();
        signal.throwIfAborted();
        if (warning) this.owner.onTrouble(warning);
        await this.owner.onLoaded(replay);
      }
      agent.peer.process.relay?.label((await this.context.relayed?.labelFor(this.sessionId)) ?? '');
      await this.#restoreChoices(agent, loadedModelId);
      this.#dispatch({ type: 'ready' });
    });
  }

  /** Null if the process went away first, which the chat hears of separately. */
  async prompt(message: Message): Promise<Verdict | null> {
    if (!this.agent || this.#life.signal.aborted) return null;
    this.memory.notePrompt(message.sentAs ?? message.text);
    this.#prompting = true;
    try {
      const verdict = await this.agent.prompt(message);
      this.memory.backgroundWork ||= this.agent.startedBackgroundWork;
      return this.#life.signal.aborted ? null : verdict;
    } catch {
      return null;
    } finally {
      this.#prompting = false;
    }
  }

  /** Gives the id that the model has after the switch, which may name its endpoint. */
  async setModel(modelId: string): Promise<string> {
    const { agent, sessionId } = this;
    if (!agent || sessionId === null) return modelId;
    const switching = this.modelSwitched.then(() =>
      switchModel(this.context.hermes, agent, sessionId, modelId, this.#life.signal),
    );
    this.modelSwitched = Promise.allSettled([switching]);
    return switching;
  }

  cancel(): void {
    if (this.#prompting) this.agent?.cancel();
  }

  async end(): Promise<void> {
    this.#life.abort();
    await this.agent?.end();
  }

  #listenTo(agent: Agent): void {
    agent.events.add((event) => {
      if (event.type === 'turn') this.memory.noteEvent(event.event);
      this.owner.onAgentEvent(event);
    }, this.#life.signal);
    // A spare has said some of this before it was taken.
    this.owner.onAgentEvent({ type: 'facts', facts: { mcp: [], ...agent.facts } });
  }

  /** Hermes forgets the mode with its process. A choice that it now refuses must not keep the chat from opening. */
  async #restoreChoices(agent: Agent, loadedModelId?: string | null): Promise<void> {
    const { modelId, modeId } = await this.owner.describe();
    try {
      if (modelId !== null && modelId !== agent.facts.modelId && modelId !== loadedModelId)
        await this.setModel(modelId);
      if (modeId !== null && modeId !== agent.facts.modeId) await agent.setMode(modeId);
    } catch (error) {
      if (isFailure(error, 'agent-died')) throw error;
      this.owner.onTrouble(toFailure(error));
    }
  }

  /** A death is told only once a step is over: during one, the request that it fails names the cause better. */
  #startStep(work: (signal: AbortSignal) => Promise<void>): void {
    work(this.#life.signal).then(
      () => this.agent?.peer.gone.then((failure) => this.#dispatch({ type: 'died', failure })),
      (error: unknown) => this.#dispatch({ type: 'start-failed', failure: toFailure(error) }),
    );
  }

  #dispatch(event: ChatEvent): void {
    if (!this.#life.signal.aborted) this.owner.dispatch(event);
  }
}
