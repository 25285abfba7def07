import { randomUUID } from 'node:crypto';
import type { ChatEntry } from '#main/store/chat-index';
import { TurnRecords } from '#main/store/turn-records';
import type { Answers, ChatView, Draft, DraftChange, Message, Notice, OtherWriter } from '#shared/chat';
import { FailureError, isFailure, toFailure } from '#shared/failure';
import { Listeners } from '#shared/listeners';
import type { Turn } from '#shared/transcript/model';
import { AgentSeat } from './agent-seat';
import { Changes } from './changes/changes';
import { doingsOf, hasTurnElsewhere } from './changes/doings';
import type { ChatAgent } from './chat-agent';
import { ChatDetails } from './chat-details';
import { ChatNotices } from './chat-notices';
import { ChatReader } from './chat-reader';
import { ChatSaver } from './chat-saver';
import { ChatSession, type Chosen } from './chat-session';
import { ViewBuilder } from './chat-view';
import { ChatWork } from './chat-work';
import type { ChatContext } from './context';
import { moveToCopy } from './continuing';
import { giveReason } from './denial';
import { asEdit } from './editing';
import { Frames } from './frames';
import { GatewayFollower } from './gateway-follower';
import { initialState, isHeldByGateway, needsSlot, step } from './machine';
import type { ChatState, Command, Effect, Report } from './machine-terms';
import { StoredPlan } from './stored-plan';
import { Timeline } from './timeline/timeline';
import { TurnRunner } from './turn-runner';
import type { Claim } from './turn-slots';

/** How often a save that failed, as on a full disk, is tried again. */
const SAVE_RETRY_MS = 2000;

const CANNOT_STOP =
  'This turn was begun elsewhere, or before Petasos restarted, so it cannot be stopped from here. What you send waits for it.';

/** One conversation: runs its machine's effects, and publishes what a window draws of it. */
export class Chat {
  readonly id: string;
  /** At most once a frame, and only after what it shows has been saved. */
  readonly changed = new Listeners<ChatView>();
  readonly turnEnded = new Listeners<Turn>();
  readonly backgroundWorkEnded = new Listeners();
  readonly details: ChatDetails;
  readonly timeline: Timeline;
  readonly reader: ChatReader;
  readonly gateway: GatewayFollower;
  readonly work: ChatWork;
  readonly changes: Changes;
  readonly #session: ChatSession;
  readonly #seat: AgentSeat;
  readonly #saver: ChatSaver;
  readonly #runner: TurnRunner;
  readonly #notices: ChatNotices;
  readonly #views: ViewBuilder;
  readonly #frames = new Frames(() => this.#publish());
  readonly #life = new AbortController();
  #state: ChatState;
  #endOtherWriter: (() => Promise<void>) | null = null;
  #saveRetry: NodeJS.Timeout | undefined;

  constructor(
    private readonly context: ChatContext,
    entry: ChatEntry,
  ) {
    const { signal } = this.#life;
    const redraw = (): void => this.#frames.request();
    this.id = entry.id;
    this.#notices = new ChatNotices((text) => context.log('app', `Chat ${entry.id}: ${text}`), redraw);
    const details = (this.details = new ChatDetails(context, entry, redraw));
    const records = new TurnRecords(context.database, context.serverId, entry.id);
    const timeline = (this.timeline = new Timeline(records, () => details.rowSource(), redraw));
    this.#saver = new ChatSaver(context, details, timeline);
    this.#state = initialState(this.#saver.initialOutbox);
    const session = (this.#session = new ChatSession(context, details, redraw, signal));
    const report = (input: Report): void => this.#dispatch(input);
    const notify = (notice: Notice): void => this.notify(notice);
    const shared = { context, details, timeline, signal };
    const gateway = (this.gateway = new GatewayFollower({
      ...shared,
      redraw,
      agent: () => this.#agent,
      dispatch: (input) => (input.type === 'wanted' ? this.command(input) : this.#dispatch(input)),
      onEnded: (turn) => this.turnEnded.emit(turn),
    }));
    this.work = new ChatWork({
      ...shared,
      redraw: () => {
        this.changes.check();
        redraw();
      },
      live: () => this.#agent?.work ?? null,
      unsent: () => this.#unsent,
      queue: (message) =>
        this.#notices.attempt(() => {
          this.#saver.addToOutbox(this.#unsent, message, false);
          this.#dispatch({ type: 'submitted', message });
        }),
    });
    const changes = (this.changes = new Changes({
      ...shared,
      redraw,
      doings: () => doingsOf(this.#state, timeline.open, this.work.view, this.hasBackgroundWork),
      agentGone: () => this.#seat.lastGone,
      lookElsewhere: () => Promise.allSettled([context.relayed?.check(), gateway.check()]),
    }));
    this.#views = new ViewBuilder({ ...shared, gateway, session, saver: this.#saver, work: this.work, changes });
    const plan = new StoredPlan({ ...shared, onPlan: (steps) => session.learn({ plan: steps }) });
    const afterRefresh = (): void => {
      void plan.refresh();
      void this.work.refresh();
      changes.refresh();
      this.#retireIfStale();
      void gateway.check();
    };
    const reader = (this.reader = new ChatReader({ ...shared, afterRefresh }));
    const save = (): void => this.#saver.save(this.#unsent);
    this.#seat = new AgentSeat({
      ...shared,
      session,
      gateway,
      report,
      notify,
      attempt: (work) => this.#notices.attempt(work),
      save: () => this.#save(),
      moveToCopy: (agent, folder) => moveToCopy({ details, timeline, reader, save }, agent, folder),
      readAfterLoad: () => (this.#state.attempts > 0 ? this.#resync() : this.reader.refresh()),
      work: this.work,
      onBackgroundWorkEnded: () => {
        changes.check();
        this.backgroundWorkEnded.emit();
      },
    });
    this.#runner = new TurnRunner({
      timeline,
      details,
      reader,
      gateway,
      changes,
      isHeldByGateway: () => isHeldByGateway(this.#state),
      report,
      notify,
      isStopping: () => Boolean(this.#state.turn?.stoppingSince),
      save,
    });
    context.slots.freed.add(() => this.#dispatch({ type: 'slot-freed' }), signal);
    void this.reader.load().then(() => {
      changes.refresh();
      return Promise.all([gateway.check(), this.work.refresh(), plan.refresh()]);
    });
  }

  get view(): ChatView {
    const blocker = this.context.slots.blocker(this, this.#claim);
    const { hasBackgroundWork } = this;
    return this.#views.build({ state: this.#state, blocker, hasBackgroundWork, notice: this.#notices.current });
  }

  get draft(): Draft {
    return this.#saver.draft;
  }

  /** Whether a subagent or a command that its agent started is still running. */
  get hasBackgroundWork(): boolean {
    return this.#agent?.memory.backgroundWork ?? false;
  }

  /** Whether it can be let go of, with its agent, and nothing be lost or go untold. */
  get isReleasable(): boolean {
    const { activity, outbox } = this.view;
    const isAtRest =
      activity === 'idle' || ((activity === 'failed' || activity === 'turn-lost') && outbox.length === 0);
    return isAtRest && !this.hasBackgroundWork && !this.changes.isBusy && this.#saveRetry === undefined;
  }

  /** Whether its agent runs under a server's relay, and so can finish a turn without this app. */
  get runsUnderRelay(): boolean {
    return this.#agent?.relay !== undefined;
  }

  /** A command that does not apply just now, such as Stop with no turn, does nothing. */
  command(command: Command): void {
    if (command.type === 'dismissed') this.#notices.current = null;
    if (this.details.canContinue || (command.type !== 'wanted' && command.type !== 'resumed')) this.#dispatch(command);
  }

  saveDraft(draft: DraftChange): void {
    this.#saver.saveDraft(draft);
    if (draft.replaces !== undefined) this.#frames.request();
    if (!draft.text && !draft.comments?.length) return;
    this.command({ type: 'wanted' });
    if (this.details.canContinue) void this.changes.noteTyping();
  }

  /** The message is on disk when this returns. If it throws, the composer still has it. */
  send(given: Message, fromDraft = false): void {
    if (!this.details.canContinue) throw new FailureError(this.details.whyNotContinue());
    const message = given.replaces ? asEdit(given, this.timeline.cutBefore(given.replaces), this.view) : given;
    this.#saver.addToOutbox(this.#unsent, message, fromDraft);
    this.#notices.current = null;
    this.#dispatch({ type: 'submitted', message });
    const { agent } = this.#state;
    if (agent.type === 'elsewhere' && agent.writer === 'terminal') void this.endOtherWriter();
  }

  /** Where the turn has just ended, the guidance is sent as the next message. */
  steer(text: string): void {
    if (!this.#agent?.steer(text)) return this.send({ id: randomUUID(), text });
    this.#runner.guidance.add(text);
    this.#save();
  }

  /** Skills may have been added or removed since the agent listed them. */
  relistCommands(): void {
    this.#agent?.relistCommands().catch((error: unknown) => {
      this.context.log('app', `Chat ${this.id} could not list its skills: ${toFailure(error).cause}`);
    });
  }

  takeBack(messageIds: string[], draft: Draft): void {
    const edit = this.#state.outbox.find(({ message }) => message.replaces && messageIds.includes(message.id));
    this.#saver.saveDraft({ ...draft, ...(edit && { replaces: edit.message.replaces }) });
    this.#dispatch({ type: 'taken-back', messageIds });
  }

  /** A process is bound to its folder, so this takes a new one. */
  setFolder(folder: string): void {
    this.details.change({ folder });
    this.details.allowFolder();
    this.changes.noteNewFolder();
    this.#dispatch({ type: 'restart' });
  }

  /** With no agent, the choice is applied when one starts. */
  async choose(chosen: Chosen): Promise<void> {
    const choices = this.#agent?.choices;
    if (!choices || this.#state.agent.type !== 'ready') return this.#session.postpone(chosen);
    try {
      this.#session.remember(await choices.choose(chosen));
    } catch (error) {
      if (!isFailure(error, 'cancelled')) throw error;
    }
  }

  /** Null skips the question. If this throws, the question still waits. */
  reply(questionId: string, answers: Answers | null): void {
    this.#agent?.reply(questionId, answers ?? 'decline');
    this.#dispatch({ type: 'settled', id: questionId });
  }

  notify(notice: Notice): void {
    this.#notices.show(notice);
  }

  /**
   * Lets something else write the session, and resolves once no process of ours can. `end` must stop that writer.
   * Call `handBack` when it has gone.
   */
  async handOver(writer: OtherWriter, end: () => Promise<void>): Promise<void> {
    this.#endOtherWriter = end;
    this.#dispatch({ type: 'handed-over', writer });
    await this.#seat.lastGone;
  }

  async handBack(): Promise<void> {
    this.#endOtherWriter = null;
    await this.#resync();
    if (!this.#endOtherWriter) this.#dispatch({ type: 'handed-back' });
  }

  async endOtherWriter(): Promise<void> {
    await this.#endOtherWriter?.();
  }

  /** A running turn is kept as far as it got. Under a relay or in a gateway it also goes on. */
  async close(): Promise<void> {
    const isRunning = this.#state.turn?.stoppingSince === null;
    const goesOn = isRunning ? this.#agent?.isViewer || this.runsUnderRelay : hasTurnElsewhere(this.#state);
    if (isRunning && !this.#agent?.isViewer) this.#agent?.relay?.detach();
    this.#life.abort();
    this.#frames.stop();
    this.#save();
    this.timeline.trim();
    this.#seat.end();
    this.context.slots.release(this);
    await Promise.all([this.#seat.lastGone, this.changes.close({ goesOn })]);
  }

  get #agent(): ChatAgent | null {
    return this.#seat.agent;
  }

  /** The outbox as it is on disk, where a message stays until its prompt is about to go out. */
  get #unsent(): Message[] {
    const { preparing } = this.#runner;
    return [...(preparing ? [preparing] : []), ...this.#state.outbox.map(({ message }) => message)];
  }

  get #claim(): Claim {
    return { serverId: this.context.serverId, sessionId: this.details.entry.sessionId };
  }

  #dispatch(input: Command | Report): void {
    if (this.#life.signal.aborted) return;
    const { slots, log } = this.context;
    const before = this.#state;
    const [state, ...effects] = step(before, input, { now: Date.now(), mayStart: !slots.blocker(this, this.#claim) });
    this.#state = state;
    if (before.agent.type === 'starting' && state.agent !== before.agent)
      log('app', `Startup: ${before.agent.phase} was over after ${Date.now() - before.agent.since} ms`);
    for (const effect of effects) this.#notices.attempt(() => this.#run(effect));
    if (state.outbox !== before.outbox) this.#save();
    if (needsSlot(this.#state)) slots.hold(this, () => this.#claim);
    else slots.release(this);
    if (this.#state.turn?.stoppingSince !== null) this.changes.goOn();
    this.changes.check();
    this.#frames.request();
  }

  #run(effect: Effect): void {
    switch (effect.type) {
      case 'spawn':
        return this.#seat.spawn();
      case 'open-session':
        return this.#agent?.openSession();
      case 'end-agent': {
        const note = (effect.forced && !this.#agent?.isViewer && this.#agent?.memory.restartNote()) || null;
        this.#seat.end();
        return this.timeline.agentEnded(note);
      }
      case 'prompt':
        return void (this.#agent && this.#runner.run(effect.message, this.#agent));
      case 'cancel':
        return this.#agent?.cancel();
      case 'end-turn': {
        const turn = this.#runner.end(effect.end);
        return turn && this.turnEnded.emit(turn);
      }
      case 'drop-turn':
        return this.timeline.dropOpen();
      case 'answer':
        return this.#answer(effect);
      case 'cancel-question':
        return this.#agent?.reply(effect.id, 'cancel');
      case 'cannot-stop':
        return this.notify({ type: 'remark', text: CANNOT_STOP });
      case 'wake':
        return void setTimeout(() => this.#dispatch(effect.input), effect.afterMs).unref();
    }
  }

  #answer({ request, optionId, verdict, reason }: Extract<Effect, { type: 'answer' }>): void {
    const agent = this.#agent;
    const respond = (): void => agent?.answer(request, optionId);
    if (reason === undefined) respond();
    else {
      const queue = (text: string): void => void this.#notices.attempt(() => this.send({ id: randomUUID(), text }));
      const parts = { canSteer: this.view.can.steer, guidance: this.#runner.guidance, timeline: this.timeline };
      void giveReason(request, reason, { ...parts, agent, queue }).finally(respond);
    }
    this.#seat.apply({ type: 'tool-answered', id: request.callId, verdict });
  }

  async #resync(): Promise<void> {
    const messages = await this.reader.refreshSince(this.timeline.shown);
    if (messages > 0) this.notify({ type: 'resynced', messages });
  }

  /** An agent reads its session once. Left running, it would save over another writer's turn, or over a delete. */
  #retireIfStale(): void {
    const isStale = this.details.isDeleted || this.#agent?.isBehind(this.timeline.foreignChange);
    if (isStale && this.#state.agent.type === 'ready') this.#dispatch({ type: 'retire' });
  }

  #publish(): void {
    this.#save();
    this.changed.emit(this.view);
  }

  #save(): void {
    clearTimeout(this.#saveRetry);
    const isSaved = this.#notices.attempt(() => this.#saver.save(this.#unsent));
    this.#saveRetry = isSaved || this.#life.signal.aborted ? undefined : setTimeout(() => this.#save(), SAVE_RETRY_MS);
  }
}
