import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import type { Habits } from './habits.ts';
import type { Peer } from './peer.ts';

export type PermissionOption = [optionId: string, kind: string, name: string];

export interface Permission {
  toolCall: { kind: string; title: string; toolCallId?: string; content?: object[]; rawInput?: object };
  options: PermissionOption[];
}

/** Whoever hears a session: one client, or all the viewers of a gateway. */
export interface Audience {
  update(update: object): void;
  /** Resolves with whether the user allowed it, or with null past the limit. `stop` is the turn's. */
  allows(permission: Permission, limitMs: number, stop: AbortSignal): Promise<boolean | null>;
}

const chosen = z.object({ outcome: z.object({ optionId: z.string() }) });

export const chunk = (text: string, sessionUpdate = 'agent_message_chunk'): object => ({
  sessionUpdate,
  content: { type: 'text', text },
});

/** One ACP client, under the id by which it knows a session. */
export class Editor implements Audience {
  readonly peer: Peer;
  readonly sessionId: string;
  readonly #habits: Habits;
  #cards = 0;

  constructor(peer: Peer, sessionId: string, habits: Habits) {
    this.peer = peer;
    this.sessionId = sessionId;
    this.#habits = habits;
  }

  update(update: object): void {
    this.peer.notify('session/update', { sessionId: this.sessionId, update });
  }

  request(method: string, params: object): Promise<unknown> {
    return this.peer.request(method, { sessionId: this.sessionId, ...params });
  }

  /** The answer is the option that the user chose, or null. Each asking has a card of its own. */
  ask({ toolCall, options }: Permission): { toolCallId: string; answer: Promise<string | null> } {
    const { toolCallId = this.#cardId(toolCall.kind) } = toolCall;
    const answer = this.request('session/request_permission', {
      toolCall: { toolCallId, ...toolCall },
      options: options.map(([optionId, kind, name]) => ({ optionId, kind, name })),
    });
    return { toolCallId, answer: answer.then((result) => chosen.safeParse(result).data?.outcome.optionId ?? null) };
  }

  closeCard(toolCallId: string, isAllowed: boolean): void {
    this.update({ sessionUpdate: 'tool_call_update', toolCallId, status: isAllowed ? 'completed' : 'failed' });
  }

  async allows(permission: Permission, limitMs: number): Promise<boolean | null> {
    const { toolCallId, answer } = this.ask(permission);
    const optionId = await Promise.race([answer, sleep(limitMs, undefined, { ref: false })]);
    const isAllowed = optionId?.startsWith('allow') ?? false;
    if (this.#habits.isLater) this.closeCard(toolCallId, isAllowed);
    return optionId === undefined ? null : isAllowed;
  }

  #cardId(kind: string): string {
    if (!this.#habits.isLater) return `perm-check-${randomUUID()}`;
    return `${kind === 'edit' ? 'edit-approval' : 'perm-check'}-${++this.#cards}`;
  }
}
