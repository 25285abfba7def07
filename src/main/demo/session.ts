import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import type { Peer } from './peer.ts';
import { pieces, PROVIDER_ERRORS, type ScriptedCall, scriptFor, type ScriptedReply } from './scripts.ts';
import type { StateDb, StoredMessage } from './state-db.ts';
import { actOut, type ToolSession } from './tools.ts';

const chosen = z.object({ outcome: z.object({ optionId: z.string() }) });

const TOKENS_A_CALL = 1050;

/** One session of the stand-in, with the habits of Hermes 0.18.2. */
export class Session {
  modelId = 'custom:scripted';
  modeId = 'default';
  tokens = 0;
  script = scriptFor;
  onModelCall: (model: string, messages: StoredMessage[]) => void = () => undefined;
  permissionMs = 60_000;
  /** Stays set after a Stop during a tool, which jams the session. */
  #turn: AbortController | null = null;
  #steers: string[] = [];
  readonly id: string;
  readonly #peer: Peer;
  readonly #db: StateDb;

  constructor(id: string, peer: Peer, db: StateDb) {
    this.id = id;
    this.#peer = peer;
    this.#db = db;
  }

  update(update: object): void {
    this.#peer.notify('session/update', { sessionId: this.id, update });
  }

  say(text: string, sessionUpdate = 'agent_message_chunk'): void {
    this.update({ sessionUpdate, content: { type: 'text', text } });
  }

  replay(): void {
    for (const { role, content } of this.#db.messages(this.id)) {
      if (content && role !== 'tool') this.say(content, role === 'user' ? 'user_message_chunk' : 'agent_message_chunk');
    }
  }

  cancel(): void {
    this.#turn?.abort();
  }

  async prompt(text: string): Promise<object> {
    const notice = this.#noticeFor(text);
    if (notice) {
      this.say(notice);
      return { stopReason: 'end_turn' };
    }
    const { signal } = (this.#turn = new AbortController());
    this.#steers = [];
    this.#db.append(this.id, { role: 'user', content: text });
    for (const reply of this.script(text)) {
      this.onModelCall(this.modelId.replace('custom:', ''), this.#db.messages(this.id));
      if (reply.httpStatus) {
        this.say(`HTTP ${reply.httpStatus}: ${PROVIDER_ERRORS[reply.httpStatus] ?? 'Upstream failed'}`);
        this.#turn = null;
        return { stopReason: 'end_turn' };
      }
      await this.#answer(reply, signal);
      if (signal.aborted && reply.calls) throw new Error("'NoneType' object has no attribute 'startswith'");
      if (signal.aborted) break;
    }
    this.#turn = null;
    this.update({ sessionUpdate: 'usage_update', size: 128_000, used: 9000 + this.#db.messages(this.id).length * 100 });
    const usage = { inputTokens: this.tokens, outputTokens: 0, totalTokens: this.tokens };
    return { stopReason: signal.aborted ? 'cancelled' : 'end_turn', usage };
  }

  #noticeFor(text: string): string | null {
    if (this.#turn && text.startsWith('/steer ')) {
      this.#steers.push(text.slice('/steer '.length));
      return `⏩ Steer queued for the active turn: ${this.#steers.at(-1)}`;
    }
    if (this.#turn) return 'Queued for the next turn. (1 queued)';
    if (/^\/compact\b/.test(text)) return `Context compressed: ${this.#db.messages(this.id).length} -> 2 messages`;
    return text === '/version' ? 'A scripted stand-in for Hermes Agent' : null;
  }

  async #answer({ reasoning, text, calls = [], pauseMs }: ScriptedReply, signal: AbortSignal): Promise<void> {
    for (const piece of pieces(reasoning)) this.say(piece, 'agent_thought_chunk');
    for (const piece of pieces(text)) {
      if (signal.aborted) return;
      this.say(piece);
      if (pauseMs) await sleep(pauseMs);
    }
    this.tokens += TOKENS_A_CALL;
    const stored = calls.map((call) => ({ call, id: `call_${randomUUID()}` }));
    const toolCalls = stored.map(({ call, id }) => ({
      id,
      function: { name: call.name, arguments: JSON.stringify(call.args) },
    }));
    this.#db.countModelCall(this.id, calls.length);
    this.#db.append(this.id, {
      role: 'assistant',
      content: text ?? '',
      reasoning,
      tool_calls: calls.length > 0 ? JSON.stringify(toolCalls) : null,
      finish_reason: calls.length > 0 ? 'tool_calls' : 'stop',
    });
    for (const { call, id } of stored) await this.#use(call, id, signal);
  }

  async #use(call: ScriptedCall, id: string, signal: AbortSignal): Promise<void> {
    const session: ToolSession = {
      signal,
      asksForEdits: this.modeId === 'default',
      update: (update) => this.update(update),
      ask: async (toolCall, options) => {
        const answer = this.#peer.request('session/request_permission', {
          sessionId: this.id,
          toolCall: { toolCallId: `perm-check-${randomUUID()}`, ...toolCall },
          options: options.map(([optionId, kind, name]) => ({ optionId, kind, name })),
        });
        const { data } = chosen.safeParse(await Promise.race([answer, sleep(this.permissionMs, null, { ref: false })]));
        return data?.outcome.optionId.startsWith('allow') ?? false;
      },
    };
    const result = JSON.stringify(await actOut(call, session));
    const steers = this.#steers
      .splice(0)
      .map((steer) => `\n\n[OUT-OF-BAND USER MESSAGE]\n${steer}\n[/OUT-OF-BAND USER MESSAGE]`);
    this.#db.append(this.id, { role: 'tool', content: result + steers.join(''), tool_call_id: id });
  }
}
