import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { runCommand } from './commands.ts';
import { Conversation } from './conversation.ts';
import type { Habits } from './habits.ts';
import { AFTER_STOP, withoutStoppedPrompts } from './notes.ts';
import type { Peer } from './peer.ts';
import { scriptFor, SIDE_ANSWER } from './scripts.ts';
import type { StateDb, StoredMessage } from './state-db.ts';
import { runSubagent } from './subagent.ts';
import { Turn, type TurnContext } from './turn.ts';

const chosen = z.object({ outcome: z.object({ optionId: z.string() }) });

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
  permissionMs = 60_000;
  readonly id: string;
  readonly habits: Habits;
  readonly conversation: Conversation;
  /** Stays set after a turn that jams the session. */
  #running: { prompt: string; stop: AbortController; steers: string[] } | null = null;
  /** Kept until a prompt is joined to it. No command clears it. */
  #stoppedPrompt: string | null = null;
  readonly #peer: Peer;
  readonly #db: StateDb;

  /** Opening a session writes its rows anew. */
  constructor(id: string, peer: Peer, db: StateDb, habits: Habits) {
    this.id = id;
    this.habits = habits;
    this.#peer = peer;
    this.#db = db;
    this.model = db.modelOf(id);
    this.conversation = new Conversation(id, db);
    if (habits.repairsAtLoad) this.conversation.repair();
    this.conversation.save();
  }

  update(update: object): void {
    this.#peer.notify('session/update', { sessionId: this.id, update });
  }

  say(text: string, sessionUpdate = 'agent_message_chunk'): void {
    this.update({ sessionUpdate, content: { type: 'text', text } });
  }

  replay(): void {
    for (const { role, content } of this.conversation.messages) {
      if (content && role !== 'tool') this.say(content, role === 'user' ? 'user_message_chunk' : 'agent_message_chunk');
    }
  }

  setModel(modelId: string): void {
    this.model = modelId.replace(/^custom:/, '');
    this.agent = newAgent();
    this.#db.setModel(this.id, this.model);
    this.conversation.hasAppended = false;
    this.conversation.save();
  }

  cancel(): void {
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
    const notice = runCommand(text, this) ?? this.#answerIfBusy(steer);
    if (notice) {
      this.say(notice);
      return { stopReason: 'end_turn' };
    }
    const resends = steer !== undefined || (this.habits.resendsStoppedPrompt && !text.startsWith('/'));
    if (!resends || this.#stoppedPrompt === null) return this.#runTurn(steer ?? text);
    const joined = `${this.#stoppedPrompt}\n\n${AFTER_STOP}${steer ?? text}`;
    this.#stoppedPrompt = null;
    return this.#runTurn(joined);
  }

  #answerIfBusy(steer: string | undefined): string | null {
    if (!this.#running) return null;
    if (steer === undefined) return 'Queued for the next turn. (1 queued)';
    this.#running.steers.push(steer);
    return `⏩ Steer queued for the active turn: ${steer}`;
  }

  async #runTurn(prompt: string): Promise<object> {
    const { stop, steers } = (this.#running = { prompt, stop: new AbortController(), steers: [] });
    if (this.agent.wasCancelledIdle) stop.abort();
    const turn = new Turn(this.#contextFor(stop.signal, steers));
    const ending = await turn.run(prompt, this.script(withoutStoppedPrompts(prompt)));
    if (ending === 'jammed') throw new Error("'NoneType' object has no attribute 'startswith'");
    this.#running = null;
    if (ending !== 'stopped-silent') this.#makeTitle();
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
        const title = this.#db.titleIfUntitled(this.id, SIDE_ANSWER);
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
      asksForEdits: this.modeId === 'default',
      say: (text, kind) => this.say(text, kind),
      update: (update) => this.update(update),
      ask: (toolCall, options) => this.#ask(toolCall, options),
      delegate: (goal) => void runSubagent(goal, context, this.#db),
      onModelCall: (messages) => this.onModelCall(this.model, messages),
      onModelAnswer: (toolCalls) => {
        this.agent.tokens += TOKENS_A_CALL;
        this.#db.countModelCall(this.id, toolCalls);
      },
    };
    return context;
  }

  async #ask(...[toolCall, options]: Parameters<TurnContext['ask']>): Promise<boolean> {
    const answer = this.#peer.request('session/request_permission', {
      sessionId: this.id,
      toolCall: { toolCallId: `perm-check-${randomUUID()}`, ...toolCall },
      options: options.map(([optionId, kind, name]) => ({ optionId, kind, name })),
    });
    const { data } = chosen.safeParse(await Promise.race([answer, sleep(this.permissionMs, null, { ref: false })]));
    return data?.outcome.optionId.startsWith('allow') ?? false;
  }
}
