import type { Agent } from '#main/hermes/acp/agent';
import type { AgentEvent } from '#main/hermes/acp/agent-event';
import type { Verdict } from '#main/hermes/acp/turn-verdict';
import { erasureIn, listedCommand } from '#main/hermes/commands';
import { withGatewayLog } from '#main/hermes/gateway-log';
import { checkModelIsSet, isNamed } from '#main/hermes/model-config';
import { prepareEndpoint } from '#main/hermes/own-keys';
import { isForThisProcess, knownFaults } from '#main/hermes/quirks';
import { sessionToLoad } from '#main/hermes/session-to-load';
import type { HostProcess } from '#main/host/host';
import { checkFolder } from '#main/host/paths';
import type { Answers, Message, PermissionRequest } from '#shared/chat';
import { type Failure, isFailure, toFailure } from '#shared/failure';
import type { Turn } from '#shared/transcript/model';
import { AgentChoices } from './agent-choices';
import { takeAgentFor } from './agent-for-session';
import { AgentMemory } from './agent-memory';
import { AgentWork, type WorkOwner } from './agent-work';
import type { Restoration } from './chat-session';
import { relistCommands, type Unsendable, whyUnsendable } from './command-check';
import type { ChatContext } from './context';
import type { Report } from './machine-terms';
import type { ForeignChange } from './timeline/foreign-change';

/** What the agent needs of its chat. */
export interface AgentOwner {
  /** Where the chat lives. A chat with no prompt yet has no session to load. */
  describe(): Promise<{ folder: string | null; sessionId: string | null }>;
  /** Whether Hermes cannot load the chat's session, so that `moveToCopy` must come first. */
  needsCopy(): Promise<boolean>;
  moveToCopy(agent: Agent, folder: string): Promise<void>;
  /** `isKept` is whether the session has its settings already. */
  choicesToRestore(isKept: boolean): Restoration;
  report(report: Report): void;
  onFolder(folder: string): void;
  onAgentEvent(event: AgentEvent): void;
  /** Hermes is about to load, and so rewrite, the session. */
  beforeLoad(): void;
  /** Gives what another writer had last done to the session, which the load has taken in. */
  afterLoad(replay: () => Turn[]): Promise<ForeignChange | null>;
  /** Gives whether Hermes never stored the chat's session, in which case the chat has let go of it. */
  dropUnstoredSession(): Promise<boolean>;
  work: WorkOwner;
  onBackgroundWorkEnded(): void;
  onTrouble(failure: Failure): void;
}

/** One Hermes process, as the agent of one chat. Once ended, it tells the chat nothing more. */
export class ChatAgent {
  readonly memory = new AgentMemory();
  sessionId: string | null = null;
  /** How many prompts it has been given. */
  prompts = 0;
  /** These two are set once it has a process. */
  choices: AgentChoices | null = null;
  work: AgentWork | null = null;
  #agent: Agent | null = null;
  #changeAtLoad: ForeignChange | null = null;
  /** Whether it has run a compress or a reset, and so erased rows itself. */
  #hasErased = false;
  #folder = '';
  readonly #life = new AbortController();

  constructor(
    private readonly context: ChatContext,
    private readonly owner: AgentOwner,
  ) {}

  get hasEnded(): boolean {
    return this.#life.signal.aborted;
  }

  get isViewer(): boolean {
    return this.#agent?.isViewer ?? false;
  }

  get isPrompting(): boolean {
    return this.#agent?.turns.isPrompted ?? false;
  }

  /** The ids of its requests and questions that cannot outlast the turn that runs now. */
  get requestsOfTurn(): string[] {
    return this.#agent?.requests.ofTurn ?? [];
  }

  /** Whether a request that names no subagent may still be one's. */
  get mayHideSubagents(): boolean {
    return this.#agent?.mayHideSubagents ?? false;
  }

  get relay(): HostProcess['relay'] {
    return this.#agent?.peer.process.relay;
  }

  get wouldSaveErasure(): boolean {
    return this.#agent?.turns.wouldSaveErasure ?? true;
  }

  commandIn({ text, sentAs = text }: Message): ReturnType<typeof listedCommand> {
    return listedCommand(sentAs, this.#agent?.facts ?? {});
  }

  async whyUnsendable(message: Message): Promise<Unsendable | null> {
    return this.#agent && whyUnsendable(this.context.hermes, this.#agent, message, this.#life.signal);
  }

  async relistCommands(): Promise<void> {
    if (this.#agent) await relistCommands(this.#agent);
  }

  /** Whether another writer has changed the session since the load. An agent with work in the background is left to it. */
  isBehind(change: ForeignChange | null): boolean {
    if (!change || this.isViewer || this.memory.backgroundWork || (change.type === 'erased' && this.#hasErased))
      return false;
    return change.turnId !== this.#changeAtLoad?.turnId;
  }

  /** Lends the process for work that changes its session's rows. That gives what they then say of other writers. */
  async rewrite(work: (agent: Agent) => Promise<ForeignChange | null>): Promise<void> {
    if (this.#agent) this.#changeAtLoad = await work(this.#agent);
  }

  /** `after` is the end of the process before this one: a session has one writer at a time. */
  spawn(after: Promise<void>): void {
    this.#startStep(async (signal) => {
      const { folder, sessionId } = await this.owner.describe();
      this.#folder = await checkFolder(this.context.hermes.host, folder ?? '~', signal);
      signal.throwIfAborted();
      this.owner.onFolder(this.#folder);
      const { agent, initialized } = await takeAgentFor(this.context, sessionId, this.#folder, signal);
      this.#agent = agent;
      if (!signal.aborted) this.#listenTo(agent);
      const [needsCopy] = await Promise.all([this.owner.needsCopy(), initialized, after]);
      const { version, takesImages, quirks } = agent.greeting;
      signal.throwIfAborted();
      this.owner.onAgentEvent({ type: 'facts', facts: { version, takesImages, faults: knownFaults(version) } });
      // A key that is pressed in passing must leave no copy behind.
      this.#report({ type: 'spawned', loadLosesData: needsCopy || (quirks.loadLosesData && sessionId !== null) });
    });
  }

  openSession(): void {
    this.#startStep(async (signal) => {
      const agent = this.#agent;
      if (!agent) return;
      await agent.authenticate();
      this.#report({ type: 'phase', phase: 'session' });
      if (await this.owner.needsCopy()) await this.owner.moveToCopy(agent, this.#folder);
      const { sessionId } = await this.owner.describe();
      const loaded = sessionId === null ? null : await this.#load(agent, sessionId, signal);
      const ownId = loaded?.sessionId ?? (await this.#create(agent, signal));
      agent.peer.process.relay?.label((await this.context.relayed?.labelFor(ownId, agent.isViewer)) ?? '');
      await this.choices?.restore(this.owner.choicesToRestore(loaded !== null && agent.isViewer), loaded?.modelId);
      this.#report({ type: 'ready', isViewer: agent.isViewer });
    });
  }

  /** Null if the process went away first, which the chat hears of separately. */
  async prompt(message: Message): Promise<Verdict | null> {
    const agent = this.#agent;
    if (!agent || this.hasEnded) return null;
    this.prompts++;
    this.#hasErased ||= erasureIn(message.text) !== undefined;
    const verdict = await agent.turns.prompt(message).catch(() => null);
    this.work?.afterPrompt();
    const outcome = verdict?.end.outcome;
    if (outcome?.type === 'failed') outcome.failure = await this.#withLog(outcome.failure);
    return this.hasEnded ? null : verdict;
  }

  /** False if no turn is running, in which case nothing is sent. */
  steer(text: string): boolean {
    return this.#agent?.turns.steer(text) ?? false;
  }

  /** Resolves when Hermes has answered all the guidance that was sent in this turn. */
  async steersTaken(): Promise<void> {
    await this.#agent?.turns.steersTaken();
  }

  /** False if the subagent has ended, or cannot be reached. */
  async steerSubagent(id: string, text: string): Promise<boolean> {
    return this.#agent?.steerSubagent(id, text) ?? false;
  }

  cancel(): void {
    if (this.isPrompting) this.#agent?.turns.cancel();
  }

  /** Null withdraws the request without choosing. */
  answer({ id, options }: PermissionRequest, optionId: string | null): void {
    this.memory.allowance ||= options.some((option) => option.id === optionId && isForThisProcess(option));
    this.#agent?.requests.answer(id, optionId);
  }

  reply(questionId: string, answers: Answers | 'decline' | 'cancel'): void {
    this.#agent?.requests.reply(questionId, answers);
  }

  withdraw(requestIds: string[]): void {
    for (const id of requestIds) this.#agent?.requests.withdraw(id);
  }

  turnElsewhereEnded(): void {
    this.#agent?.turns.endedElsewhere();
  }

  async touchGateway(): Promise<boolean> {
    return this.#agent?.touchGateway() ?? true;
  }

  async discard(lostTurns: string[]): Promise<void> {
    for (const id of lostTurns) await this.#agent?.command(`/discard ${id}`);
  }

  async end(): Promise<void> {
    this.#life.abort();
    await this.#agent?.end();
  }

  async #create(agent: Agent, signal: AbortSignal): Promise<string> {
    const sessionId = (this.sessionId = await agent.newSession(this.#folder));
    // Every Hermes gives a version. Another agent may well have no model to choose.
    if (agent.greeting.version !== null && !isNamed(agent.facts.modelId))
      await checkModelIsSet(this.context.hermes, signal);
    return sessionId;
  }

  /** Gives the model that the session came with. Null for a session that Hermes never stored, and so cannot load. */
  async #load(
    agent: Agent,
    sessionId: string,
    signal: AbortSignal,
  ): Promise<{ sessionId: string; modelId?: string | null } | null> {
    const { hermes, relayed } = this.context;
    await relayed?.check();
    const [latest, restoreEndpoint] = await Promise.all([
      sessionToLoad(hermes, agent.greeting.quirks, sessionId, signal),
      prepareEndpoint(hermes, sessionId, signal),
    ]);
    signal.throwIfAborted();
    this.owner.beforeLoad();
    this.sessionId = sessionId;
    const onReplay = (): void => this.#report({ type: 'phase', phase: 'history' });
    // In doubt the agent's commands decide.
    const hasLedger = async (): Promise<boolean> => (await hermes.history()).hasLedger(signal).catch(() => true);
    const replay = await agent.loadSession(latest, this.#folder, onReplay, hasLedger).catch(async (error: unknown) => {
      if (isFailure(error, 'not-restored') && (await this.owner.dropUnstoredSession())) return null;
      throw error;
    });
    if (!replay) return null;
    const { modelId } = agent.facts;
    const warning = await restoreEndpoint?.(agent);
    signal.throwIfAborted();
    if (warning) this.owner.onTrouble(warning);
    this.#changeAtLoad = await this.owner.afterLoad(replay);
    return { sessionId, modelId };
  }

  #listenTo(agent: Agent): void {
    const { owner, memory } = this;
    const parts = { hermes: this.context.hermes, agent, signal: this.#life.signal };
    const onTrouble = (failure: Failure): void => owner.onTrouble(failure);
    this.choices = new AgentChoices({ ...parts, sessionId: () => this.sessionId, onTrouble });
    this.work = new AgentWork({ ...parts, memory, owner: owner.work, onEnded: () => owner.onBackgroundWorkEnded() });
    agent.events.add((event) => {
      if (event.type === 'turn') this.memory.noteEvent(event.event);
      this.owner.onAgentEvent(event);
    }, this.#life.signal);
    // A spare has said some of this before it was taken.
    this.owner.onAgentEvent({ type: 'facts', facts: { mcp: [], ...agent.facts } });
  }

  /** A death is told only once a step is over: during one, the request that it fails names the cause better. */
  #startStep(work: (signal: AbortSignal) => Promise<void>): void {
    work(this.#life.signal).then(
      () => this.#agent?.peer.gone.then((failure) => this.#report({ type: 'died', failure })),
      async (error: unknown) => this.#report({ type: 'start-failed', failure: await this.#withLog(toFailure(error)) }),
    );
  }

  #withLog(failure: Failure): Promise<Failure> {
    return withGatewayLog(this.context.hermes, failure, this.#life.signal);
  }

  #report(report: Report): void {
    if (!this.hasEnded) this.owner.report(report);
  }
}
