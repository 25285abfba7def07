import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { Agent, AgentEvent } from '#main/hermes/acp/agent';
import type { Verdict } from '#main/hermes/acp/turn-verdict';
import { isBackgroundWorkRunning } from '#main/hermes/background-work';
import { erasureIn } from '#main/hermes/commands';
import { checkModelIsSet, isNamed } from '#main/hermes/model-config';
import { type AgentForChat, switchModel } from '#main/hermes/own-keys';
import { isForThisProcess, knownFaults } from '#main/hermes/quirks';
import { sessionToLoad } from '#main/hermes/session-to-load';
import type { HostProcess } from '#main/host/host';
import { checkFolder } from '#main/host/paths';
import type { Message, PermissionRequest } from '#shared/chat';
import { type Failure, isFailure, toFailure } from '#shared/failure';
import type { Turn } from '#shared/transcript/model';
import { AgentMemory } from './agent-memory';
import type { ChatContext } from './context';
import type { Report } from './machine';
import type { ForeignChange } from './timeline/timeline';

const BACKGROUND_CHECK_MS = 5000;

/** What the agent needs of its chat. */
export interface AgentOwner {
  /** Where the chat lives and what the user chose for it. A chat with no prompt yet has no session to load. */
  describe(): Promise<{
    folder: string | null;
    sessionId: string | null;
    modelId: string | null;
    modeId: string | null;
  }>;
  report(report: Report): void;
  onFolder(folder: string): void;
  onAgentEvent(event: AgentEvent): void;
  /** Hermes is about to load, and so rewrite, the session. */
  beforeLoad(): void;
  /** Gives what another writer had last done to the session, which the load has taken in. */
  afterLoad(replay: () => Turn[]): Promise<ForeignChange | null>;
  onBackgroundWorkEnded(): void;
  onTrouble(failure: Failure): void;
}

/** One Hermes process, as the agent of one chat. Once ended, it tells the chat nothing more. */
export class ChatAgent {
  readonly memory = new AgentMemory();
  sessionId: string | null = null;
  #agent: Agent | null = null;
  readonly #modelSwitches = pLimit(1);
  #changeAtLoad: ForeignChange | null = null;
  /** Whether it has run a compress or a reset, and so erased rows itself. */
  #hasErased = false;
  /** The id by which Hermes knows the session. In a chain, that is not the chat's. */
  #openedId = '';
  #restoreEndpoint: AgentForChat['restoreEndpoint'];
  #folder = '';
  #prompting = false;
  readonly #life = new AbortController();

  constructor(
    private readonly context: ChatContext,
    private readonly owner: AgentOwner,
  ) {}

  get hasEnded(): boolean {
    return this.#life.signal.aborted;
  }

  get relay(): HostProcess['relay'] {
    return this.#agent?.peer.process.relay;
  }

  /** Settles when no switch of the model is under way. A prompt waits for it, so that it goes to the chosen model. */
  get modelSwitched(): Promise<void> {
    return this.#modelSwitches(() => undefined);
  }

  get wouldSaveErasure(): boolean {
    return this.#agent?.wouldSaveErasure ?? true;
  }

  /** Whether another writer has changed the session since the load. An agent with work in the background is left to it. */
  isBehind(change: ForeignChange | null): boolean {
    if (!change || this.memory.backgroundWork || (change.type === 'erased' && this.#hasErased)) return false;
    return change.turnId !== this.#changeAtLoad?.turnId;
  }

  /** `after` is the end of the process before this one: a session has one writer at a time. */
  spawn(after: Promise<void>): void {
    this.#startStep(async (signal) => {
      const { folder, sessionId } = await this.owner.describe();
      this.#folder = await checkFolder(this.context.hermes.host, folder ?? '~', signal);
      signal.throwIfAborted();
      this.owner.onFolder(this.#folder);
      const { agent, initialized, restoreEndpoint } = await this.context.pool.takeFor(sessionId, this.#folder, signal);
      this.#agent = agent;
      this.#restoreEndpoint = restoreEndpoint;
      if (!signal.aborted) this.#listenTo(agent);
      await Promise.all([initialized, after]);
      const { version, takesImages, quirks } = agent.greeting;
      signal.throwIfAborted();
      this.owner.onAgentEvent({ type: 'facts', facts: { version, takesImages, faults: knownFaults(version) } });
      this.#report({ type: 'spawned', loadLosesData: quirks.loadLosesData && sessionId !== null });
    });
  }

  openSession(): void {
    this.#startStep(async (signal) => {
      const agent = this.#agent;
      if (!agent) return;
      await agent.authenticate();
      this.#report({ type: 'phase', phase: 'session' });
      const { sessionId } = await this.owner.describe();
      let loadedModelId: string | null | undefined;
      if (sessionId === null) {
        this.sessionId = this.#openedId = await agent.newSession(this.#folder);
        if (!isNamed(agent.facts.modelId)) await checkModelIsSet(this.context.hermes, signal);
      } else {
        await this.context.relayed?.check();
        const latest = await sessionToLoad(this.context.hermes, agent.greeting.quirks, sessionId, signal);
        signal.throwIfAborted();
        this.owner.beforeLoad();
        const replay = await agent.loadSession(latest, this.#folder, () =>
          this.#report({ type: 'phase', phase: 'history' }),
        );
        this.sessionId = sessionId;
        this.#openedId = latest;
        loadedModelId = agent.facts.modelId;
        const warning = await this.#restoreEndpoint?.();
        signal.throwIfAborted();
        if (warning) this.owner.onTrouble(warning);
        this.#changeAtLoad = await this.owner.afterLoad(replay);
      }
      agent.peer.process.relay?.label((await this.context.relayed?.labelFor(this.sessionId)) ?? '');
      await this.#restoreChoices(agent, loadedModelId);
      this.#report({ type: 'ready' });
    });
  }

  /** Null if the process went away first, which the chat hears of separately. */
  async prompt(message: Message): Promise<Verdict | null> {
    const agent = this.#agent;
    if (!agent || this.hasEnded) return null;
    this.#prompting = true;
    this.#hasErased ||= erasureIn(message.text) !== undefined;
    const verdict = await agent.prompt(message).catch(() => null);
    this.#prompting = false;
    if (agent.startedBackgroundWork && !this.memory.backgroundWork) void this.#followBackgroundWork();
    return this.hasEnded ? null : verdict;
  }

  /** False if no turn is running, in which case nothing is sent. */
  steer(text: string): boolean {
    return this.#agent?.steer(text) ?? false;
  }

  cancel(): void {
    if (this.#prompting) this.#agent?.cancel();
  }

  /** Null withdraws the request without choosing. */
  answer({ id, options }: PermissionRequest, optionId: string | null): void {
    this.memory.allowance ||= options.some((option) => option.id === optionId && isForThisProcess(option));
    this.#agent?.answer(id, optionId);
  }

  /** Gives the choice as it was made: after a switch, a model's id may name its endpoint. */
  async choose(choice: { modelId: string } | { modeId: string }): Promise<typeof choice> {
    if ('modelId' in choice) return { modelId: await this.#setModel(choice.modelId) };
    await this.#agent?.setMode(choice.modeId);
    return choice;
  }

  async end(): Promise<void> {
    this.#life.abort();
    await this.#agent?.end();
  }

  async #setModel(modelId: string): Promise<string> {
    const [agent, sessionId] = [this.#agent, this.sessionId];
    if (!agent || sessionId === null) return modelId;
    return this.#modelSwitches(() => switchModel(this.context.hermes, agent, sessionId, modelId, this.#life.signal));
  }

  /** Work that cannot be checked, as while the link is down, counts as running. */
  async #followBackgroundWork(): Promise<void> {
    const { signal } = this.#life;
    const isRunning = (): Promise<boolean> =>
      sleep(BACKGROUND_CHECK_MS, undefined, { signal })
        .then(() => isBackgroundWorkRunning(this.context.hermes, this.#openedId, signal))
        .catch(() => true);
    this.memory.backgroundWork = true;
    while (this.memory.backgroundWork && !signal.aborted)
      this.memory.backgroundWork = (await isRunning()) || this.#prompting;
    if (!signal.aborted) this.owner.onBackgroundWorkEnded();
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
        await this.#setModel(modelId);
      if (modeId !== null && modeId !== agent.facts.modeId) await agent.setMode(modeId);
    } catch (error) {
      if (isFailure(error, 'agent-died')) throw error;
      this.owner.onTrouble(toFailure(error));
    }
  }

  /** A death is told only once a step is over: during one, the request that it fails names the cause better. */
  #startStep(work: (signal: AbortSignal) => Promise<void>): void {
    work(this.#life.signal).then(
      () => this.#agent?.peer.gone.then((failure) => this.#report({ type: 'died', failure })),
      (error: unknown) => this.#report({ type: 'start-failed', failure: toFailure(error) }),
    );
  }

  #report(report: Report): void {
    if (!this.hasEnded) this.owner.report(report);
  }
}
