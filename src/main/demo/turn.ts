import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Conversation } from './conversation.ts';
import { failedTurnRow, providerFailure } from './failures.ts';
import { CUT_OFF_NOTE, steerNote, VERIFY_NOTE } from './notes.ts';
import { NUDGED } from './repair.ts';
import { pieces, type ScriptedCall, type ScriptedReply } from './scripts.ts';
import type { StoredMessage } from './state-db.ts';
import { actOut, type ToolSession } from './tools.ts';

export interface TurnContext extends ToolSession {
  conversation: Conversation;
  /** Guidance that waits for a tool result to ride on. */
  steers: string[];
  say(text: string, sessionUpdate?: string): void;
  onModelCall(messages: StoredMessage[]): void;
  onModelAnswer(toolCalls: number): void;
}

/** `jammed` is a stop that left Hermes with no final text, on which its adapter fails. */
export type Ending = 'done' | 'failed' | 'stopped' | 'stopped-silent' | 'jammed';

/** One prompt, and the model calls and tools that follow it. */
export class Turn {
  readonly #context: TurnContext;
  readonly #conversation: Conversation;
  /** Hermes opens a paragraph for text that follows tools, and for no other reply. */
  #textPrefix = '';
  #hasSpoken = false;
  /** The model sees these until the turn ends, and they get no row. */
  readonly #scaffolding = new Set<StoredMessage>();

  constructor(context: TurnContext) {
    this.#context = context;
    this.#conversation = context.conversation;
  }

  async run(prompt: string, script: ScriptedReply[], displayKind?: string): Promise<Ending> {
    const conversation = this.#conversation;
    const { isLater } = this.#context.habits;
    const promptIndex = conversation.messages.length;
    conversation.beginTurn();
    conversation.add({ role: 'user', content: prompt, display_kind: displayKind });
    conversation.flush();
    const ending = await this.#play(script);
    conversation.messages = conversation.messages.filter((message) => !this.#scaffolding.has(message));
    // Hermes writes the prompt's text back by an index from before the repair. If the repair took out two rows, that
    // is the note after a broken stream, and the prompt is stored twice.
    const atIndex = conversation.messages[promptIndex];
    if (!isLater && atIndex?.role === 'user') atIndex.content = prompt;
    const closing = isLater && ending !== 'done' && failedTurnRow(conversation.messages);
    if (closing) conversation.add(closing);
    conversation.flush();
    return ending;
  }

  async #play(script: ScriptedReply[]): Promise<Ending> {
    const context = this.#context;
    const conversation = this.#conversation;
    const { habits } = context;
    if (context.signal.aborted) return habits.jamsOnStop ? 'jammed' : 'stopped-silent';
    for (const reply of script) {
      if (reply.failure) return this.#fail(reply.failure);
      if (reply.compacts && habits.isLater) conversation.compactInPlace(habits);
      conversation.repair();
      context.onModelCall(conversation.messages);
      if (reply.httpStatus) return this.#fail(providerFailure(reply.httpStatus, habits.isLater));
      const streamed = await this.#stream(reply);
      if (context.signal.aborted) {
        if (streamed) conversation.add({ role: 'assistant', content: streamed });
        return streamed ? 'stopped' : 'stopped-silent';
      }
      await this.#take(reply);
      if (context.signal.aborted && reply.calls) {
        const row = habits.isGateway ? { content: '', display_kind: 'hidden' } : { content: 'Operation interrupted.' };
        conversation.add({ role: 'assistant', ...row });
        return habits.jamsOnStop ? 'jammed' : 'stopped';
      }
    }
    return 'done';
  }

  /** In its own process, a later release keeps the cause to itself once the turn has sent any words. */
  #fail(cause: string): Ending {
    const context = this.#context;
    const { isLater, isGateway } = context.habits;
    if (isGateway) context.say(`${cause}\n\n${failedTurnRow(this.#conversation.messages)?.content ?? ''}`);
    else if (!isLater || !this.#hasSpoken) context.say(cause);
    return 'failed';
  }

  /** Gives the text that went out before the reply ended or was stopped. */
  async #stream({ reasoning, text, pauseMs, silenceMs }: ScriptedReply): Promise<string> {
    const context = this.#context;
    const { signal } = context;
    // A silence must not keep the process alive once its client has gone.
    if (silenceMs) await Promise.allSettled([sleep(silenceMs, null, { signal, ref: false })]);
    if (signal.aborted) return '';
    for (const piece of pieces(reasoning)) context.say(piece, 'agent_thought_chunk');
    let streamed = '';
    for (const piece of pieces(text)) {
      if (signal.aborted) break;
      context.say(this.#textPrefix + piece);
      this.#textPrefix = '';
      this.#hasSpoken = true;
      streamed += piece;
      if (pauseMs) await sleep(pauseMs);
    }
    return streamed.trim();
  }

  async #take({ reasoning, text = '', calls = [], breaksOff, isNudged }: ScriptedReply): Promise<void> {
    const conversation = this.#conversation;
    const answer = { role: 'assistant', content: text.trim(), reasoning };
    if (breaksOff) {
      conversation.add({ ...answer, finish_reason: 'length' });
      conversation.add({ role: 'user', content: CUT_OFF_NOTE });
      return;
    }
    this.#context.onModelAnswer(calls.length);
    if (calls.length > 0) await this.#useTools(answer, calls);
    else if (isNudged) this.#nudge({ ...answer, finish_reason: NUDGED });
    else conversation.add({ ...answer, finish_reason: 'stop' });
  }

  #nudge(answer: StoredMessage): void {
    const conversation = this.#conversation;
    const scaffolding: StoredMessage[] = [{ role: 'user', content: VERIFY_NOTE }];
    if (this.#context.habits.storesNudgedReplies) conversation.add(answer);
    else scaffolding.unshift(answer);
    conversation.flush();
    conversation.messages.push(...scaffolding);
    for (const message of scaffolding) this.#scaffolding.add(message);
  }

  async #useTools(answer: StoredMessage, calls: ScriptedCall[]): Promise<void> {
    const conversation = this.#conversation;
    const { habits, steers } = this.#context;
    const takeSteers = (): string[] => steers.splice(0).map((steer) => steerNote(steer, habits.isLater));
    const named = calls.map(({ name, args }) => ({
      call: { name: habits.isLater && name === 'todo' ? 'todo_list' : name, args },
      id: `call_${randomUUID()}`,
    }));
    const toolCalls = named.map(({ call, id }) => ({
      id,
      function: { name: call.name, arguments: JSON.stringify(call.args) },
    }));
    conversation.add({ ...answer, tool_calls: JSON.stringify(toolCalls), finish_reason: 'tool_calls' });
    conversation.flush();
    for (const { call, id } of named) {
      const result = JSON.stringify(await actOut(call, id, this.#context));
      const content = [result, ...(habits.isLater ? [] : takeSteers())].join('\n\n');
      conversation.add({ role: 'tool', content, tool_call_id: id });
      conversation.flush();
    }
    // Later releases give guidance a row of its own.
    for (const content of takeSteers()) conversation.add({ role: 'user', content, display_kind: 'steer' });
    conversation.flush();
    this.#textPrefix = '\n\n';
  }
}
