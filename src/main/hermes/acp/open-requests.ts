import { randomUUID } from 'node:crypto';
import type { RequestPermissionResponse } from '@agentclientprotocol/sdk/unstable';
import type { Answers, PermissionRequest } from '#shared/chat';
import type { AgentEvent } from './agent-event';
import { withPatchesSplit } from './patch-files';
import type { Form, Reply } from './questions';

/** What tells that the agent has stopped waiting, since Hermes itself sends no word of it. */
export interface Ties {
  /** The calls that it may be about. It is over once all of them are. */
  cards: string[];
  endsWithTurn: boolean;
  /** The agent's own name for it, by which it may take it back, or close it as it does a call. */
  ownId?: string;
}

export const NO_TIES: Ties = { cards: [], endsWithTurn: false };

type Asked =
  { callId: string; respond(response: RequestPermissionResponse): void } | { form: Form; respond(reply: Reply): void };

/** The agent's clock for a request starts before ours. */
const CLOCKS_DIFFER_MS = 5000;

const CANCELLED: RequestPermissionResponse = { outcome: { outcome: 'cancelled' } };

/** The permission requests and questions that an agent waits on. One that is withdrawn gets no response from us. */
export class OpenRequests {
  readonly #open = new Map<string, Ties & Asked>();

  constructor(
    private readonly emit: (event: AgentEvent) => void,
    /** Whether another client can answer in our place. If not, a request that ends without us has expired. */
    private readonly isShared: () => boolean,
  ) {}

  /** Those that cannot outlast the turn that runs now. */
  get ofTurn(): string[] {
    return [...this.#open].flatMap(([id, { endsWithTurn }]) => (endsWithTurn ? id : []));
  }

  /** `signal` is the agent taking the request back by the protocol's own means. */
  permission(request: PermissionRequest, ties: Ties, signal: AbortSignal): Promise<RequestPermissionResponse> {
    const { promise, resolve } = Promise.withResolvers<RequestPermissionResponse>();
    this.#open.set(request.id, { ...ties, callId: request.callId, respond: resolve });
    this.#onTakenBack(request.id, signal, () => resolve(CANCELLED), request.expiresAt);
    this.emit({ type: 'permission', request: withPatchesSplit(request) });
    return promise;
  }

  question(form: Form, ties: Ties, signal: AbortSignal): Promise<Reply> {
    const id = randomUUID();
    const { promise, resolve } = Promise.withResolvers<Reply>();
    this.#open.set(id, { ...ties, form, respond: resolve });
    this.#onTakenBack(id, signal, () => resolve({ action: 'cancel' }));
    const { message, fields, subagent } = form;
    this.emit({ type: 'question', question: { id, message, fields, subagent } });
    return promise;
  }

  /** Null ends the request without choosing. */
  answer(id: string, optionId: string | null): void {
    const open = this.#open.get(id);
    if (!open || 'form' in open) return;
    open.respond(optionId === null ? CANCELLED : { outcome: { outcome: 'selected', optionId } });
    this.#open.delete(id);
  }

  /** If this throws, the question still waits. */
  reply(id: string, answers: Answers | 'decline' | 'cancel'): void {
    const open = this.#open.get(id);
    if (!open || 'callId' in open) return;
    open.respond(typeof answers === 'string' ? { action: answers } : open.form.accept(answers));
    this.#open.delete(id);
  }

  cardClosed(cardId: string): void {
    for (const [id, open] of this.#open) {
      if (open.ownId === cardId) this.withdraw(id);
      if (!open.cards.includes(cardId)) continue;
      open.cards = open.cards.filter((other) => other !== cardId);
      if (open.cards.length === 0) this.withdraw(id);
    }
  }

  promptCancelled(promptId: string): void {
    for (const [id, open] of this.#open) {
      if (open.ownId !== promptId) continue;
      this.reply(id, 'cancel');
      this.emit({ type: 'withdrawn', id });
    }
  }

  withdraw(id: string): void {
    const open = this.#open.get(id);
    if (!open) return;
    this.#open.delete(id);
    if ('callId' in open)
      this.emit({
        type: 'turn',
        event: { type: 'tool-answered', id: open.callId, verdict: this.isShared() ? 'withdrawn' : 'expired' },
      });
    this.emit({ type: 'withdrawn', id });
  }

  #onTakenBack(id: string, signal: AbortSignal, respond: () => void, expiresAt: number | null = null): void {
    signal.addEventListener('abort', () => {
      // One that runs out is left to our own timer, which keeps it on screen as expired.
      if (expiresAt !== null && Date.now() > expiresAt - CLOCKS_DIFFER_MS) return;
      this.withdraw(id);
      respond();
    });
  }
}
