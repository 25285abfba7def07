import type {
  RequestPermissionRequest,
  ToolCall as WireCall,
  ToolCallContent,
  ToolCallUpdate,
} from '@agentclientprotocol/sdk/unstable';
import { z } from 'zod';
import type { PermissionRequest } from '#shared/chat';
import type { FileDiff, ToolCall } from '#shared/transcript/model';
import type { ToolChange, TurnEvent } from '#shared/transcript/reducer';
import { outcomeOf } from '../steps/outcome';
import { keepOnlyColours } from '../colour-codes';
import { describeLiveCall } from '../tool-call';
import { readResult } from '../tool-result';

/** More than anyone reads in a card. Hermes's database has the whole of it. @released */
export const MAX_OUTPUT_CHARS = 1_000_000;

/** More than the extension sends. Another agent may send all of a running command's output each time. */
const MAX_LIVE_CHARS = 8000;

const CARD_KINDS = { command: 'execute', edit: 'edit' } as const;

const askedInput = z
  .object({ command: z.string().optional(), description: z.string().optional(), arguments: z.unknown().optional() })
  .catch({});

/** Turns the wire's tool calls and permission requests into events for cards. */
export class ToolCards {
  /** Whether a call of this turn has left work running that may report later. */
  startedBackgroundWork = false;
  /** Calls with no result yet and no request made for them, oldest first. */
  readonly #unasked = new Map<string, ToolCall>();
  readonly #open = new Map<string, ToolCall>();
  readonly #known = new Set<string>();

  beginTurn(): void {
    this.startedBackgroundWork = false;
    this.forgetCalls();
  }

  /** A provider may use the same ids again in the next turn. */
  forgetCalls(): void {
    this.#unasked.clear();
    this.#open.clear();
    this.#known.clear();
  }

  start(wire: WireCall): TurnEvent[] {
    if (this.#known.has(wire.toolCallId)) return this.update(wire);
    const started = this.#add(wire);
    return isClosing(wire) ? [started, ...this.update(wire)] : [started];
  }

  update(wire: ToolCallUpdate): TurnEvent[] {
    const name = this.#open.get(wire.toolCallId)?.name ?? '';
    const diffs = diffsIn(wire.content, name);
    const change: ToolChange = diffs.length > 0 ? { diffs } : {};
    const text = textIn(wire.content) || rawText(wire.rawOutput);
    if (isClosing(wire)) {
      this.#unasked.delete(wire.toolCallId);
      this.#open.delete(wire.toolCallId);
      const result = readResult(text);
      const { status, exitCode, output, background, diffs: resultDiffs } = result;
      this.startedBackgroundWork ||= background === true;
      // Before 0.15 every call is reported as completed, and only its text tells.
      change.status = wire.status === 'failed' && (!status || status === 'done') ? 'failed' : (status ?? 'done');
      change.output = bounded(output);
      if (exitCode !== undefined) change.exitCode = exitCode;
      const outcome = outcomeOf(name, { ...result, ...(change.status === 'failed' && { status: 'failed' }) }, text);
      if (outcome) change.outcome = outcome;
      if (resultDiffs?.length && !change.diffs) change.diffs = resultDiffs;
    } else if (text !== '' && wire.status === 'in_progress' && diffs.length === 0) {
      return [{ type: 'tool-printed', id: wire.toolCallId, tail: keepOnlyColours(text.slice(-MAX_LIVE_CHARS)) }];
    } else if (text !== '') {
      change.output = bounded(text);
    }
    return [{ type: 'tool-changed', id: wire.toolCallId, change }];
  }

  /** The calls that have no result yet. With a kind of request, those that such a request can be about. */
  open(kind: PermissionRequest['kind'] = 'other'): ToolCall[] {
    return [...this.#open.values()].filter((call) => kind === 'other' || call.kind === CARD_KINDS[kind]);
  }

  /** A request carries an id of its own that matches no card, so its card is found by what it is about. */
  ask(
    id: string,
    { toolCall, options }: RequestPermissionRequest,
    expiresAt: number | null,
  ): [PermissionRequest, TurnEvent[]] {
    const input = askedInput.parse(toolCall.rawInput);
    const diffs = diffsIn(toolCall.content);
    const text = textIn(toolCall.content);
    const command = input.command ?? /^\$ ([^]*)/m.exec(text)?.[1];
    const kind = diffs.length > 0 ? 'edit' : command === undefined && toolCall.kind !== 'execute' ? 'other' : 'command';

    const events: TurnEvent[] = [];
    const card = this.#known.has(toolCall.toolCallId) ? undefined : this.#cardFor(kind, command ?? diffs[0]?.path);
    const callId = card?.id ?? toolCall.toolCallId;
    if (!this.#known.has(callId)) events.push(this.#add({ ...toolCall, title: command ?? toolCall.title }));
    this.#unasked.delete(callId);
    events.push({ type: 'tool-asked', id: callId, diffs });
    if (input.arguments !== undefined) {
      events.push({ type: 'tool-changed', id: callId, change: { args: JSON.stringify(input.arguments, null, 2) } });
    }

    const title = toolCall.title ?? '';
    const request: PermissionRequest = {
      id,
      callId,
      kind,
      reason: input.description ?? (kind === 'edit' || title === command ? '' : title),
      subject: command ?? (kind === 'edit' ? '' : text || rawText(toolCall.rawInput)),
      diffs,
      options: options.map((option) => ({
        id: option.optionId,
        label: option.name,
        allows: option.kind.startsWith('allow'),
        lasting: option.kind.endsWith('always'),
      })),
      expiresAt,
      expired: false,
    };
    return [request, events];
  }

  #cardFor(kind: PermissionRequest['kind'], subject: string | undefined): ToolCall | undefined {
    if (kind === 'other') return undefined;
    // Newest first: an edit that needed no approval never gets a closing update, and stays among these.
    const calls = [...this.#unasked.values()].reverse().filter((call) => call.kind === CARD_KINDS[kind]);
    return calls.find((call) => call.title === subject) ?? calls[0];
  }

  #add(wire: ToolCallUpdate): TurnEvent {
    const described = describeLiveCall({
      kind: wire.kind ?? 'other',
      title: wire.title ?? '',
      text: textIn(wire.content),
      rawInput: wire.rawInput,
    });
    const diffs = diffsIn(wire.content, described.name);
    const call: ToolCall = { type: 'tool', id: wire.toolCallId, status: 'running', ...described };
    if (diffs.length > 0) call.diffs = diffs;
    this.#known.add(call.id);
    this.#unasked.set(call.id, call);
    this.#open.set(call.id, call);
    return { type: 'tool-started', call };
  }
}

export function isClosing({ status }: ToolCallUpdate): boolean {
  return status === 'completed' || status === 'failed';
}

function textIn(content: ToolCallContent[] | null | undefined): string {
  return (content ?? [])
    .flatMap((item) => (item.type === 'content' && item.content.type === 'text' ? [item.content.text] : []))
    .join('\n');
}

function rawText(value: unknown): string {
  if (value === undefined || value === null) return '';
  return typeof value === 'string' ? value : JSON.stringify(value, null, 2);
}

function diffsIn(content: ToolCallContent[] | null | undefined, tool?: string): FileDiff[] {
  return (content ?? []).flatMap((item): FileDiff[] => {
    if (item.type !== 'diff') return [];
    const { path, oldText, newText } = item;
    // For a patch of several files, Hermes puts the patch itself where the new text belongs.
    if (newText.startsWith('*** Begin Patch')) return [{ path, patch: newText }];
    // Of a change to a skill, it sends only the lines around it.
    return [{ path, oldText: oldText ?? '', newText, ...(tool === 'skill_manage' && oldText && { isFragment: true }) }];
  });
}

function bounded(output: string): string {
  if (output.length <= MAX_OUTPUT_CHARS) return output;
  return `${output.slice(0, MAX_OUTPUT_CHARS)}\n[Cut: ${(output.length - MAX_OUTPUT_CHARS).toLocaleString('en')} more characters]`;
}
