import { randomUUID } from 'node:crypto';
import { runCommand } from './commands.ts';
import { Conversation } from './conversation.ts';
import { type Audience, chunk } from './editor.ts';
import type { Habits } from './habits.ts';
import { AFTER_STOP, withoutStoppedPrompts } from './notes.ts';
import { scriptFor, SIDE_ANSWER } from './scripts.ts';
import type { StateDb, StoredMessage } from './state-db.ts';
import { runSubagent, type Task } from './subagent.ts';
import { replayedCards } from './tools.ts';
import { type Ending, Turn, type TurnContext } from './turn.ts';

const TOKENS_A_CALL = 1050;

/** What Hermes forgets when it builds its agent anew, as it does for another model. */
interface Agent {
  tokens: number;
  hasCompacted: boolean;
  wasCancelledIdle: boolean;
}

const newAgent = (): Agent => ({ tokens: 0, hasCompacted: false, wasCancelledIdle: false });

/** One session of the stand-in: it takes prompts and cancels, and decides which of them become turns. */
export class Session {
  modeId = 'default';
  model: string;
  agent = newAgent();
  script = scriptFor;
  onModelCall: (model: string, messages: StoredMessage[]) => void = () => undefined;
  /** Only a gateway or the extension tells the parent that its subagents are done. Otherwise only their rows do. */
  onDelegationDone: (delegationId: string, results: string[]) => void = () => undefined;
  runSubagent = (task: Task): Promise<string> => runSubagent(task, this.#db);
  sendsGoals = false;
  actOutOwn: TurnContext['actOutOwn'] = () => null;
  /** Unset, it is the release's own limit. */
  permissionMs: number | undefined;
  conversation: Conversation;
  readonly habits: Habits;
  /** Stays set after a turn that jams the session. */
  #running: { prompt: string; stop: AbortController; steers: string[] } | null = null;
  /** Kept until a prompt is joined to it. No command clears it. */
  #stoppedPrompt: string | null = null;
  #messageId = randomUUID();
  #subagents = new AbortController();
  readonly #audience: Audience;
  readonly #db: StateDb;

  constructor(id: string, audience: Audience, db: StateDb, habits: Habits) {
    this.habits = habits;
    this.#audience = audience;
    this.#db = db;
    this.model = db.modelOf(id);
    this.conversation = new Conversation(id, db);
  }

  get isRunning(): boolean {
    return this.#running !== null;
  }

  get limitMs(): number {
    return this.permissionMs ?? (this.habits.isLater ? 300_000 : 60_000);
  }

  update(update: object): void {
    if ('sessionUpdate' in update && update.sessionUpdate === 'tool_call') this.endMessage();
    this.#audience.update(update);
  }

  /** Sends the model's words. Hermes's own have no `messageId`. */
  say(text: string, sessionUpdate?: string): void {
    this.update({ ...chunk(text, sessionUpdate), ...(this.habits.isLater && { messageId: this.#messageId }) });
  }

  endMessage(): void {
    this.#messageId = randomUUID();
  }

  replay(to = this.#audience, messages = this.conversation.messages): void {
    for (const message of messages) {
      const { role, content } = message;
      if (content && role !== 'tool') to.update(chunk(content, role === 'user' ? 'user_message_chunk' : undefined));
      if (this.habits.isLater) for (const card of replayedCards(message)) to.update(card);
    }
  }

  setModel(modelId: string): void {
    this.model = modelId.replace(/^custom:/, '');
    this.agent = newAgent();
    this.#db.setModel(this.conversation.id, this.model);
    this.conversation.hasAppended = false;
    this.conversation.save();
  }

  cancel(): void {
    if (this.habits.isLater) {
      this.#subagents.abort();
      this.#subagents = new AbortController();
    }
    if (!this.#running) {
      this.agent.wasCancelledIdle = true;
      return;
    }
    this.#stoppedPrompt = this.#running.prompt;
    this.#running.stop.abort();
  }

  async prompt(typed: string): Promise<object> {
    const text = typed.trim();
    const steer = /^\/steer\s+(.+)/s.exec(text)?.[1];
    const notice = runCommand(text, this) ?? this.#answerIfBusy(text, steer);
    if (notice) {
      this.update(chunk(notice));
      return { stopReason: 'end_turn' };
    }
    const resends = steer !== undefined || (this.habits.resendsStoppedPrompt && !text.startsWith('/'));
    if (!resends || this.#stoppedPrompt === null) return this.#answerWithTurn(steer ?? text);
    const joined = `${this.#stoppedPrompt}\n\n${AFTER_STOP}${steer ?? text}`;
    this.#stoppedPrompt = null;
    return this.#answerWithTurn(joined);
  }

  /** Gives the acknowledgement, or null if no turn runs. */
  steer(guidance: string): string | null {
    if (!this.#running) return null;
    this.#running.steers.push(guidance);
    return `⏩ Steer queued for the active turn: ${guidance}`;
  }

  /** Hermes would also break off the model's call for a redirect. The stand-in takes it as it takes guidance. */
  #answerIfBusy(text: string, steer: string | undefined): string | null {
    if (!this.#running) return null;
    if (steer !== undefined) return this.steer(steer);
    if (!this.habits.isLater || text.startsWith('/')) return 'Queued for the next turn. (1 queued)';
    this.steer(text);
    return 'Redirected the active turn with your correction.';
  }

  /** A later release outlives a cancel that found it idle, but that cancel still stops the next turn, unannounced. */
  async #answerWithTurn(prompt: string): Promise<object> {
    const { wasCancelledIdle } = this.agent;
    const { ending, answer } = await this.runTurn(prompt);
    if (ending === 'jammed') throw new Error("'NoneType' object has no attribute 'startswith'");
    return wasCancelledIdle ? { ...answer, stopReason: 'end_turn' } : answer;
  }

  /** `steers` is the guidance that came too late for the model. */
  async runTurn(prompt: string, displayKind?: string): Promise<{ ending: Ending; answer: object; steers: string[] }> {
    const { stop, steers } = (this.#running = { prompt, stop: new AbortController(), steers: [] });
    if (this.agent.wasCancelledIdle) stop.abort();
    this.agent.wasCancelledIdle = false;
    const turn = new Turn(this.#contextFor(stop.signal, steers));
    const ending = await turn.run(prompt, this.script(withoutStoppedPrompts(prompt)), displayKind);
    this.endMessage();
    if (ending === 'jammed') return { ending, answer: {}, steers };
    this.#running = null;
    if (ending !== 'stopped-silent') this.#makeTitle();
    return { ending, answer: this.#answerFor(ending), steers };
  }

  #answerFor(ending: Ending): object {
    if (ending === 'failed') return { stopReason: 'end_turn' };
    this.update({ sessionUpdate: 'usage_update', size: 128_000, used: 9000 + this.conversation.messages.length * 100 });
    const { tokens } = this.agent;
    const usage = { inputTokens: tokens, outputTokens: 0, totalTokens: tokens };
    return { stopReason: ending === 'done' ? 'end_turn' : 'cancelled', usage };
  }

  /** Hermes tries on the first two prompts, and the title comes after the turn's answer. */
  #makeTitle(): void {
    const prompts = this.conversation.messages.filter(({ role }) => role === 'user');
    if (!this.habits.makesTitles || prompts.length > 2) return;
    setImmediate(() =>
      this.#db.unlessLocked(() => {
        const title = this.#db.titleIfUntitled(this.conversation.id, SIDE_ANSWER);
        if (title) this.update({ sessionUpdate: 'session_info_update', title });
      }),
    );
  }

  #contextFor(signal: AbortSignal, steers: string[]): TurnContext {
    const context: TurnContext = {
      signal,
      steers,
      conversation: this.conversation,
      habits: this.habits,
      folder: () => this.#db.folderOf(this.conversation.id) ?? process.cwd(),
      asksForEdits: this.modeId === 'default',
      say: (text, kind) => this.say(text, kind),
      update: (update) => this.update(update),
      ask: (toolCall, options) => this.#audience.allows({ toolCall, options }, this.limitMs, signal),
      delegate: (goals, delegationId) => void this.#delegate(goals, delegationId, context),
      sendsGoals: this.sendsGoals,
      actOutOwn: this.actOutOwn,
      onModelCall: (messages) => this.onModelCall(this.model, messages),
      onModelAnswer: (toolCalls) => {
        this.agent.tokens += TOKENS_A_CALL;
        this.#db.countModelCall(this.conversation.id, toolCalls);
      },
    };
    return context;
  }

  async #delegate(goals: string[], delegationId: string, parent: TurnContext): Promise<void> {
    const { signal } = this.#subagents;
    const report = async (goal: string): Promise<string> =>
      `${goal}\n${await this.runSubagent({ goal, parent, signal })}`;
    const results = await Promise.all(goals.map(report));
    if (!signal.aborted) this.onDelegationDone(delegationId, results);
  }
}
