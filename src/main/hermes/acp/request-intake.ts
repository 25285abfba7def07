import { randomUUID } from 'node:crypto';
import type {
  CreateElicitationRequest,
  RequestPermissionRequest,
  RequestPermissionResponse,
} from '@agentclientprotocol/sdk/unstable';
import { z } from 'zod';
import type { PermissionRequest } from '#shared/chat';
import type { Listeners } from '#shared/listeners';
import { isModelConfirmation } from '../gateway';
import type { AgentEvent } from './agent-event';
import type { AgentProcess, Incoming } from './agent-process';
import type { Greeting } from './greeting';
import { NO_TIES, type OpenRequests, type Ties } from './open-requests';
import type { Prompter } from './prompter';
import { elicitationForm, maskedForm, type MaskedPrompt, type Reply } from './questions';
import { ToolCards } from './tool-cards';

/** What our extension adds to a request: the goal and id of the subagent that asks, and the limit in the user's config. */
const addedSchema = z
  .object({
    petasos: z.object({
      subagent: z.string().optional(),
      subagentId: z.string().optional(),
      limitMs: z.number().optional(),
    }),
  })
  .transform(({ petasos }) => petasos)
  .catch({});

interface Asker {
  events: Listeners<AgentEvent>;
  requests: OpenRequests;
  greeting: Greeting;
  mayHideSubagents: boolean;
  isViewer: boolean;
  turns: Prompter;
  peer: AgentProcess;
}

/** Takes what an agent asks the user, and works out which calls it is about and how long it lasts. */
export class RequestIntake implements Incoming {
  #held: PromiseWithResolvers<void> | null = null;

  constructor(private readonly agent: Asker) {}

  /** Keeps requests waiting until `release`. A load can bring them before its answer. */
  hold(): void {
    this.#held = Promise.withResolvers();
  }

  release(): void {
    this.#held?.resolve();
    this.#held = null;
  }

  async onPermission(wire: RequestPermissionRequest, signal: AbortSignal): Promise<RequestPermissionResponse> {
    if (this.#held) await this.#held.promise;
    const { events, requests, greeting, isViewer } = this.agent;
    const { subagent, subagentId, limitMs } = addedSchema.parse(wire._meta);
    const limit = limitMs ?? (isViewer ? null : greeting.quirks.permissionMs);
    const expiresAt = limit === null ? null : Date.now() - (this.agent.peer.process.relay?.delayMs() ?? 0) + limit;
    if (subagent !== undefined) {
      // Its call is in the subagent's own transcript, so no card of this chat may be taken for it.
      const [asked] = new ToolCards().ask(randomUUID(), wire, expiresAt);
      return requests.permission({ ...asked, subagent, subagentId }, { ...NO_TIES, ownId: asked.callId }, signal);
    }
    const [request, changes] = this.agent.turns.reader.cards.ask(randomUUID(), wire, expiresAt);
    if (isModelConfirmation(wire.toolCall.toolCallId)) return requests.permission(request, NO_TIES, signal);
    for (const event of changes)
      events.emit({
        type: 'turn',
        event: isViewer && event.type === 'tool-asked' ? { ...event, isAskedOfAll: true } : event,
      });
    return requests.permission(request, limit === null ? this.#tiesOf(request, wire) : NO_TIES, signal);
  }

  async onQuestion(wire: CreateElicitationRequest, signal: AbortSignal): Promise<Reply> {
    if (this.#held) await this.#held.promise;
    const form = elicitationForm(wire);
    return form ? this.agent.requests.question(form, this.#tiesTo('other'), signal) : { action: 'decline' };
  }

  onMaskedPrompt(prompt: MaskedPrompt, signal: AbortSignal): Promise<Reply> {
    const { subagent } = addedSchema.parse(prompt._meta);
    const endsWithTurn = subagent === undefined && this.#tiesTo('other').endsWithTurn;
    const ties = { cards: [], endsWithTurn, ownId: prompt.promptId };
    return this.agent.requests.question({ ...maskedForm(prompt), subagent }, ties, signal);
  }

  onMaskedPromptCancelled(promptId: string): void {
    this.agent.requests.promptCancelled(promptId);
  }

  #tiesOf({ kind, callId, subject, diffs }: PermissionRequest, { toolCall }: RequestPermissionRequest): Ties {
    const ties = this.#tiesTo(kind);
    const card = this.agent.turns.reader.cards.open().find(({ id }) => id === callId);
    const isSure = callId === toolCall.toolCallId || card?.title === (diffs[0]?.path ?? subject);
    return { ...ties, ...(isSure && { cards: [callId] }), ownId: toolCall.toolCallId };
  }

  #tiesTo(kind: PermissionRequest['kind']): Ties {
    const { turns, mayHideSubagents } = this.agent;
    // A subagent's request outlasts the turn and its calls.
    if (mayHideSubagents) return NO_TIES;
    const open = turns.reader.cards.open(kind);
    return { cards: open.map(({ id }) => id), endsWithTurn: true };
  }
}
