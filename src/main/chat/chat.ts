import { randomUUID } from 'node:crypto';
import type { AgentEvent } from '#main/hermes/acp/agent';
import { keyTurns } from '#main/hermes/history/turns';
import type { ChatEntry } from '#main/store/chat-index';
import { TurnRecords } from '#main/store/turn-records';
import { UnsentWords } from '#main/store/unsent-words';
import {
  type ChatView,
  type Draft,
  EMPTY_DRAFT,
  type Message,
  NO_SESSION_FACTS,
  type Notice,
  type OtherWriter,
} from '#shared/chat';
import { FailureError, toFailure } from '#shared/failure';
import { Listeners } from '#shared/listeners';
import type { Turn } from '#shared/transcript/model';
import type { TurnEnd } from '#shared/transcript/reducer';
import { ChatAgent } from './chat-agent';
import { ChatDetails } from './chat-details';
import { findStored, followRead } from './chat-reading';
import type { ChatContext } from './context';
import { Frames } from './frames';
import { Guidance } from './guidance';
import { type ChatEvent, type ChatState, type Effect, initialState, step } from './machine';
import { LiveTurns } from './timeline/live-turns';
import { countNewMessages } from './timeline/news';
import { Timeline } from './timeline/timeline';

/** One conversation: runs its machine's effects, and publishes what a window draws of it. */
export class Chat {
  readonly id: string;
  /** At most once a frame, and only after what it shows has been saved. */
  readonly changed = new Listeners<ChatView>();
  readonly turnEnded = new Listeners<Turn>();
  readonly details: ChatDetails;
  readonly timeline: Timeline;
  readonly #unsent: UnsentWords;
  readonly #guidance: Guidance;
  readonly #frames = new Frames(() => this.#publish());
  readonly #life = new AbortController();
  #state: ChatState;
  #current: ChatAgent | null = null;
  #lastAgentGone: Promise<void> = Promise.resolve();
  #endOtherWriter: (() => Promise<void>) | null = null;
  #session = NO_SESSION_FACTS;
  #notice: Notice | null = null;

  constructor(
    private readonly context: ChatContext,
    entry: ChatEntry,
  ) {
    const { database, serverId } = context;
    const touch = (): void => this.#frames.request();
    this.id = entry.id;
    this.details = new ChatDetails(context, entry, touch);
    this.#unsent = new UnsentWords(database, serverId, entry.id);
    this.#state = initialState(this.#unsent.outbox());
    const live = new LiveTurns(new TurnRecords(database, serverId, entry.id));
    this.timeline = new Timeline(live, () => findStored(context, this.details.entry.sessionId), touch);
    this.#guidance = new Guidance(this.timeline);
    this.#afterRead(this.timeline.load());
  }

  get view(): ChatView {
    const { agent, turn, outbox, requests } = this.#state;
    const { sessionId, title, folder } = this.details.entry;
    const { turns, open, status: history } = this.timeline;
    const about = { id: this.id, sessionId, title, folder, source: this.details.source, session: this.#session };
    const stoppingSince = turn?.stoppingSince ?? null;
    return { ...about, agent, stoppingSince, outbox, requests, history, notice: this.#notice, turns, open };
  }

  get draft(): Draft {
    return this.#unsent.draft();
  }

  /** Whether its process holds nothing that would be missed. */
  get isIdle(): boolean {
    const { turn, outbox, requests, agent } = this.#state;
    const busy =
      turn !== null || outbox.some(({ state }) => state === 'waiting') || requests.some(({ expired }) => !expired);
    return !busy && agent.type !== 'elsewhere' && (this.#current?.memory.isDispensable ?? true);
  }

  /** Whether its agent runs under a server's relay, and so can finish a turn without this app. */
  get outlastsUs(): boolean {
    return this.#current?.agent?.peer.process.relay !== undefined;
  }

  dispatch(event: ChatEvent): void {
    if (this.#life.signal.aborted) return;
    const before = this.#state;
    const [state, ...effects] = step(before, event, Date.now());
    this.#state = state;
    if (before.agent.type === 'starting' && state.agent !== before.agent) {
      this.context.log('app', `Startup: ${before.agent.phase} was over after ${Date.now() - before.agent.since} ms`);
    }
    if (event.type === 'dismissed' || event.type === 'submitted') this.#notice = null;
    // A message leaves the outbox and becomes a turn in one transaction, so a crash leaves it in exactly one of them.
    for (const effect of effects) this.#attempt(() => this.#run(effect));
    if (state.outbox !== before.outbox) this.#attempt(() => this.#saveOutbox());
    this.#frames.request();
  }

  saveDraft(draft: Partial<Draft>): void {
    this.details.keep();
    this.#unsent.saveDraft(draft, Date.now());
    if (draft.text && this.details.source === 'acp') this.dispatch({ type: 'wanted' });
  }

  /** The message is on disk when this returns. If it throws, the composer still has it. */
  send(message: Message, fromDraft = false): void {
    if (this.details.source !== 'acp') throw cannotContinue(this.details.source);
    this.context.database.syncedTransaction(() => {
      this.details.keep();
      this.details.change({ activeAt: Date.now() });
      this.details.titleFromPrompt(message.text);
      this.#unsent.saveOutbox([...this.#state.outbox.map((unsent) => unsent.message), message]);
      if (fromDraft) this.#unsent.saveDraft(EMPTY_DRAFT, Date.now());
    });
    this.dispatch({ type: 'submitted', message });
    const { agent } = this.#state;
    if (agent.type === 'elsewhere' && agent.writer === 'terminal') void this.reclaim();
  }

  /** Where the turn has just ended, the guidance is sent as the next message. */
  steer(text: string): void {
    if (!this.#current?.agent?.steer(text)) return this.send({ id: randomUUID(), text });
    this.#guidance.add(text);
    this.timeline.save();
  }

  takeBack(messageIds: string[], draft: Draft): void {
    this.#unsent.saveDraft(draft, Date.now());
    this.dispatch({ type: 'taken-back', messageIds });
  }

  /** A process is bound to its folder, so this takes a new one. */
  setFolder(folder: string): void {
    this.details.change({ folder });
    this.dispatch({ type: 'restart' });
  }

  /** With no agent, the choice is applied when one starts. */
  async choose(choice: { modelId: string } | { modeId: string }): Promise<void> {
    const current = this.#state.agent.type === 'ready' ? this.#current : null;
    if ('modeId' in choice) await current?.agent?.setMode(choice.modeId);
    const made = 'modelId' in choice && current ? { modelId: await current.setModel(choice.modelId) } : choice;
    this.details.change(made);
    this.#learn({ type: 'facts', facts: made });
  }

  /** Reads what Hermes has stored since. */
  async refresh(): Promise<void> {
    const before = this.timeline.shown;
    const read = this.timeline.refresh();
    this.#afterRead(read);
    await read;
    const last = this.timeline.turns.at(-1);
    const someoneElseWrote = last?.prompt && last.durationMs === undefined && !before.some(({ id }) => id === last.id);
    // The agent read the session once. Left running, it would not know that turn, and would save over it.
    if (someoneElseWrote && this.#state.agent.type === 'ready' && this.isIdle) this.dispatch({ type: 'retire' });
  }

  /** Like `refresh`, and says so if that brings anything that `known` lacks. */
  async resync(known = this.timeline.shown): Promise<void> {
    await this.refresh();
    const messages = countNewMessages(known, this.timeline.turns);
    if (messages > 0) this.notify({ type: 'resynced', messages });
  }

  loadEarlier(): void {
    this.#afterRead(this.timeline.loadEarlier());
  }

  notify(notice: Notice): void {
    this.#notice = notice;
    this.#frames.request();
  }

  /**
   * Lets something else write the session, and resolves once no process of ours can. `end` must stop that writer.
   * Call `regain` when it has gone.
   */
  async yieldTo(writer: OtherWriter, end: () => Promise<void>): Promise<void> {
    this.#endOtherWriter = end;
    this.dispatch({ type: 'yielded', writer });
    await this.#lastAgentGone;
  }

  async regain(): Promise<void> {
    this.#endOtherWriter = null;
    await this.resync();
    if (!this.#endOtherWriter) this.dispatch({ type: 'reclaimed' });
  }

  async reclaim(): Promise<void> {
    await this.#endOtherWriter?.();
  }

  /** A running turn is kept as far as it got. Under a relay it also goes on. */
  close(): Promise<void> {
    if (this.#state.turn?.stoppingSince === null) this.#current?.agent?.peer.process.relay?.detach();
    this.#attempt(() => this.timeline.save());
    this.#life.abort();
    this.#frames.stop();
    this.timeline.leave();
    this.#endAgent();
    return this.#lastAgentGone;
  }

  #run(effect: Effect): void {
    switch (effect.type) {
      case 'spawn':
        this.#current = this.#newAgent();
        return this.#current.spawn(this.#lastAgentGone);
      case 'open-session':
        return this.#current?.openSession();
      case 'end-agent': {
        const note = effect.forced ? this.#current?.memory.restartNote() : null;
        this.#endAgent();
        if (note) this.timeline.note(note);
        return;
      }
      case 'prompt':
        return void this.#prompt(effect.message);
      case 'cancel':
        return this.#current?.cancel();
      case 'end-turn':
        return this.#endTurn(effect.end);
      case 'drop-turn':
        return this.timeline.dropOpen();
      case 'answer': {
        const { request, optionId, verdict } = effect;
        const option = request.options.find(({ id }) => id === optionId);
        if (this.#current && option?.allows && option.lasting && option.id !== 'allow_always')
          this.#current.memory.allowance = true;
        this.#current?.agent?.answer(request.id, optionId);
        return this.timeline.apply({ type: 'tool-answered', id: request.callId, verdict }, Date.now());
      }
      case 'wake':
        return void setTimeout(() => this.dispatch(effect.event), effect.at - Date.now()).unref();
    }
  }

  #newAgent(): ChatAgent {
    return new ChatAgent(this.context, {
      describe: () => this.details.complete(this.#life.signal),
      dispatch: (event) => this.dispatch(event),
      onFolder: (folder) => this.details.change({ folder }),
      onAgentEvent: (event) => this.#attempt(() => this.#learn(event)),
      onTrouble: (failure) => this.notify({ type: 'trouble', failure }),
      onLoaded: async (replay) => {
        await (this.#state.attempts > 0 ? this.resync() : this.refresh());
        this.timeline.standIn(() => keyTurns(replay()));
      },
    });
  }

  #endAgent(): void {
    const ending = this.#current?.end();
    this.#current = null;
    if (ending) this.#lastAgentGone = Promise.all([this.#lastAgentGone, ending]).then(() => undefined);
  }

  #learn(event: AgentEvent): void {
    switch (event.type) {
      case 'turn':
        return this.timeline.apply(event.event, Date.now());
      case 'permission':
        return this.dispatch({ type: 'asked', request: event.request });
      case 'title':
        return this.details.change({ title: event.title });
      case 'facts':
        this.#session = { ...this.#session, ...event.facts };
        return this.#frames.request();
    }
  }

  async #prompt(message: Message): Promise<void> {
    const agent = this.#current;
    this.timeline.begin(message, Date.now());
    await agent?.modelSwitched;
    await this.timeline.anchor();
    if (!agent || agent !== this.#current) return;
    if (this.#state.turn?.stoppingSince) {
      return this.dispatch({ type: 'turn-ended', end: { outcome: { type: 'stopped' } }, jammed: false, ran: false });
    }
    this.#attempt(() => {
      this.details.change({ sessionId: agent.sessionId });
      this.timeline.save();
    });
    const hadBackgroundWork = agent.memory.backgroundWork;
    const verdict = await agent.prompt(message);
    if (!verdict) return;
    if (agent.memory.backgroundWork && !hadBackgroundWork) this.#notice = { type: 'background' };
    const unheard = await this.#guidance.unheard(verdict.end.outcome.type === 'stopped');
    if (agent === this.#current) this.dispatch({ type: 'turn-ended', ...verdict, end: { ...verdict.end, unheard } });
  }

  #endTurn(end: TurnEnd): void {
    const id = this.timeline.open?.id;
    // Ending a cut turn completes it from the rows that are already read, and those are news too.
    const known = this.timeline.shown;
    const salvaged = end.unheard ? [] : this.#guidance.abandon();
    this.timeline.apply({ type: 'ended', unheard: salvaged, ...end }, Date.now());
    if (salvaged.length > 0)
      this.dispatch({ type: 'salvaged', messages: salvaged.map((text) => ({ id: randomUUID(), text })) });
    // After a death, what Hermes stored meanwhile is news worth telling.
    void (end.outcome.type === 'cut' ? this.resync(known) : this.refresh());
    const turn = this.timeline.turns.findLast((settled) => settled.id === id);
    if (turn) this.turnEnded.emit(turn);
  }

  #afterRead(read: Promise<void>): void {
    followRead(this.context, this.details, this.timeline, read, this.#life.signal);
  }

  #saveOutbox(): void {
    this.context.database.transaction(() => {
      this.#unsent.saveOutbox(this.#state.outbox.map(({ message }) => message));
      this.timeline.save();
    });
  }

  #publish(): void {
    this.#attempt(() => this.timeline.save());
    this.changed.emit(this.view);
  }

  /** A store that cannot be written, as on a full disk, is reported and does not stop the conversation. */
  #attempt(work: () => void): void {
    try {
      work();
    } catch (error) {
      const failure = toFailure(error);
      if (this.#notice?.type === 'trouble' && this.#notice.failure.cause === failure.cause) return;
      this.context.log('app', `Chat ${this.id}: ${failure.cause}`);
      this.notify({ type: 'trouble', failure });
    }
  }
}

function cannotContinue(source: string): FailureError {
  return new FailureError({
    kind: 'refused',
    cause: `This chat began in ${source}, and Hermes cannot continue it over ACP.`,
    remedy: 'Continue it in the terminal, or start a new chat.',
  });
}
