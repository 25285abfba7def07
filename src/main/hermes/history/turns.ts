import { createHash } from 'node:crypto';
import { z } from 'zod';
import type { Part, Turn } from '#shared/transcript/model';
import { parseJson } from '../json-text';
import { resumesReply } from '../notes';
import { readStoredPrompt } from '../stored-prompt';
import { splitGuidance } from '../tool-result';
import { decodeContent, joinBrokenReply, markCut, splitSummary, TEXT_LIMIT_BYTES } from './content';
import { textBytes } from './database';
import type { StoredTurn, ToolStep } from './pages';
import { FAILED_TURN, failedOutcome, noteText, startsTurn, STEER, steerWords } from './typed-rows';

export const messageRow = z.object({
  id: z.number(),
  role: z.enum(['user', 'assistant', 'tool']),
  at: z.number(),
  /** Of a tool result, only the steers at its end. */
  content: textBytes,
  bytes: z.number(),
  isCut: z.number(),
  reasoning: textBytes,
  reasoningBytes: z.number(),
  finishReason: z.string().nullable(),
  /** The provider's id of each call, or '' where it has none. */
  calls: z
    .string()
    .transform(parseJson)
    .pipe(z.array(z.string().catch(''))),
  callBytes: z.number(),
  callId: z.string().nullable(),
  /** Set on a row that is neither a prompt nor a reply. */
  kind: z.string().nullable(),
  /** Why a turn failed. */
  error: z.string().nullable().catch(null),
  summaryForm: z.number(),
  isSummaryOnly: z.number(),
  /** Set on a user's row: how many times the chat has had its text, counting this one. */
  occurrence: z.number().nullable(),
});

export type MessageRow = z.infer<typeof messageRow>;

/** The key of a chat's first turn, where that has no row in the user's role. */
const OPENING_KEY = 'opening';

/** The model finished its reply, and Hermes sent it back to work with a note that it does not store. */
const NUDGED_FINISHES = new Set(['verification_required', 'verify_hook_continue', 'kanban_terminal_required']);

const NORMAL_FINISHES = new Set(['stop', 'tool_calls', 'end_turn', ...NUDGED_FINISHES]);

/** What Hermes puts in place of a reply that had no text, before it asks again. */
const EMPTY_REPLY = '(empty)';

const INTERRUPTED = /^Operation interrupted(?:\.|: [^\n]*| during retry[^\n]*)$/;

/** `occurrence` counts from 1. Hermes trims a prompt when it loads a session, so the key leaves out what it trims. */
export function turnKey(prompt: string, occurrence: number): string {
  return `${createHash('sha256').update(trimBlanks(prompt)).digest('hex').slice(0, 16)}-${occurrence}`;
}

/** Gives turns from a replay the keys and prompts that they have in the database. */
export function keyTurns(replayed: Turn[]): Turn[] {
  const turns: Turn[] = [];
  const counts = new Map<string, number>();
  for (const turn of replayed) {
    const stored = trimBlanks(turn.prompt?.text ?? '');
    const prompt = turn.prompt && readStoredPrompt(turn.prompt.text);
    const previous = turns.at(-1);
    if (prompt) {
      const occurrence = (counts.get(stored) ?? 0) + 1;
      counts.set(stored, occurrence);
      turns.push({
        ...turn,
        id: turnKey(stored, occurrence),
        prompt: { ...turn.prompt, ...prompt },
        parts: [...turn.parts],
      });
    } else if (previous) {
      dropEmptyReply(previous);
      addParts(previous, turn.parts, resumesReply(stored));
    } else if (turn.parts.length > 0) {
      turns.push({ ...turn, id: OPENING_KEY, prompt: null, parts: [...turn.parts] });
    }
  }
  return turns;
}

/** As SQL's `trim` does where occurrences are counted: prompts that differ there must differ here. */
function trimBlanks(text: string): string {
  const start = text.search(/[^ \t\r\n]/);
  return start < 0 ? '' : text.slice(start, text.search(/[^ \t\r\n][ \t\r\n]*$/) + 1);
}

export function toTurns(rows: MessageRow[]): StoredTurn[] {
  const turns: StoredTurn[] = [];
  let open: Required<StoredTurn> | undefined;
  let lastReply: MessageRow | undefined;
  let isResumed = false;
  for (const row of rows) {
    if (isNote(row)) {
      if (!open) continue;
      open.messages++;
      dropEmptyReply(open.turn);
      isResumed ||= resumesReply(row.content) && !NUDGED_FINISHES.has(lastReply?.finishReason ?? '');
      continue;
    }
    const at = Math.round(row.at * 1000);
    if (!open || beginsTurn(row, open.turn, lastReply)) {
      const id = row.occurrence === null ? OPENING_KEY : turnKey(row.content, row.occurrence);
      const turn: Turn = { id, prompt: null, parts: [], outcome: { type: 'done' }, startedAt: at };
      open = { turn, row: row.id, messages: 0, steps: [] };
      turns.push(open);
    }
    open.messages++;
    if (row.role === 'tool') addResult(open.turn, open.steps, row);
    else addMessage(open.turn, open.steps, row, isResumed);
    if (
      lastReply?.id === row.id - 1 &&
      lastReply.finishReason === 'length' &&
      row.kind === null &&
      row.occurrence !== null
    ) {
      dropOverwrittenNote(open.turn, turns.at(-2)?.turn);
    }
    isResumed = false;
    if (row.role === 'assistant') lastReply = row;
    if (row.role !== 'user' && row.summaryForm === 0) open.turn.endedAt = at;
  }
  return turns;
}

function beginsTurn({ occurrence, kind }: MessageRow, open: Turn, lastReply: MessageRow | undefined): boolean {
  if (occurrence === null) return false;
  if (kind === null) return true;
  const last = open.parts.findLast(({ type }) => type !== 'note' && type !== 'summary');
  const finish = lastReply?.finishReason ?? '';
  const isAnswered = last?.type === 'text' && finish !== 'length' && !NUDGED_FINISHES.has(finish);
  return startsTurn(kind, isAnswered || open.outcome.type !== 'done');
}

/** A note that only its wording gives away. */
function isNote(row: MessageRow): boolean {
  if (row.role !== 'user' || row.summaryForm !== 0 || row.kind !== null) return false;
  const { text, images } = decodeContent(row.content);
  return images.length === 0 && readStoredPrompt(text) === null;
}

/**
 * A note that Hermes overwrote with its turn's prompt (see `overwrittenNote`) keeps no trace of being one once a load has
 * joined the next prompt to it. It shows as a repeat of the prompt whose reply broke off.
 */
function dropOverwrittenNote({ prompt }: Turn, broken: Turn | undefined): void {
  if (!prompt || !broken?.prompt) return;
  const earlier = `\n\n${broken.prompt.text}`;
  const repeat = [...prompt.text.matchAll(/\n\n/g)].findLast(({ index }) =>
    earlier.endsWith(`\n\n${prompt.text.slice(0, index)}`),
  );
  if (repeat) prompt.text = prompt.text.slice(repeat.index + 2);
}

function dropEmptyReply({ parts }: Turn): void {
  const last = parts.at(-1);
  if (last?.type === 'text' && last.text === EMPTY_REPLY) parts.pop();
}

/** Where the parts resume a reply that broke off, their first text completes the turn's last, behind any reasoning. */
function addParts(turn: Turn, parts: Part[], isResumed: boolean): void {
  const start = turn.parts.at(-1);
  if (!isResumed || start?.type !== 'text') {
    turn.parts.push(...parts);
    return;
  }
  const thoughts = parts[0]?.type === 'reasoning' ? 1 : 0;
  const [next, ...later] = parts.slice(thoughts);
  const rest: Part[] =
    next?.type === 'text'
      ? [{ type: 'text', text: joinBrokenReply(start.text, next.text) }, ...later]
      : [start, ...parts.slice(thoughts)];
  turn.parts.splice(-1, 1, ...parts.slice(0, thoughts), ...rest);
}

function addResult(turn: Turn, steps: ToolStep[], row: MessageRow): void {
  const step = steps.at(-1);
  if (step) {
    step.results.push({ row: row.id, callId: row.callId ?? '', bytes: row.bytes });
    step.bytes += row.bytes;
  }
  for (const text of splitGuidance(row.content).guidance) turn.parts.push({ type: 'guidance', text });
}

function addMessage(turn: Turn, steps: ToolStep[], row: MessageRow, isResumed: boolean): void {
  const content = decodeContent(row.content);
  const text = row.isCut ? markCut(content.text, row.bytes) : content.text;
  const { before, summary, after } = row.summaryForm ? splitSummary(text) : { before: text, summary: '', after: '' };

  if (row.isSummaryOnly || row.summaryForm === 1) return addParts(turn, partOf('summary', summary), false);
  if (row.kind !== null) {
    const words = before + after;
    if (row.kind === FAILED_TURN) turn.outcome = failedOutcome(row.error, steps.length > 0);
    else if (row.kind === STEER && row.role === 'user') turn.parts.push(...partOf('guidance', steerWords(words)));
    else turn.parts.push(...partOf('note', noteText(row.kind, words)));
    turn.parts.push(...partOf('summary', summary));
    return addCalls(turn, steps, row);
  }
  if (row.role === 'user') {
    const attachments = content.images.map((url, index) => ({
      type: 'image' as const,
      id: `image-${index}`,
      name: 'Image',
      url,
    }));
    turn.prompt = { text: '', ...readStoredPrompt(before + after), ...(attachments.length > 0 && { attachments }) };
    return addParts(turn, partOf('summary', summary), false);
  }
  if (INTERRUPTED.test(text) && row.calls.length === 0 && row.finishReason === null) {
    turn.outcome = { type: 'stopped' };
    return;
  }

  const reasoning = row.reasoningBytes > TEXT_LIMIT_BYTES ? markCut(row.reasoning, row.reasoningBytes) : row.reasoning;
  const parts = [
    partOf('reasoning', reasoning),
    partOf('text', before),
    partOf('summary', summary),
    partOf('text', after),
  ];
  addParts(turn, parts.flat(), isResumed);
  const { finishReason } = row;
  turn.outcome = { type: 'done', ...(finishReason && !NORMAL_FINISHES.has(finishReason) && { finishReason }) };
  addCalls(turn, steps, row);
}

/** The ids of each turn's calls so far. */
const takenIds = new WeakMap<Turn, Set<string>>();

function addCalls(turn: Turn, steps: ToolStep[], row: MessageRow): void {
  if (row.calls.length === 0) return;
  const taken = takenIds.get(turn) ?? new Set();
  takenIds.set(turn, taken);
  const partIds = row.calls.map((providersId) => {
    // Some providers give no id, or the same one each time.
    let id = providersId;
    for (let count = taken.size; id === '' || taken.has(id); count++) id = `call-${count}`;
    taken.add(id);
    return id;
  });
  steps.push({ row: row.id, partIds, bytes: row.callBytes, results: [] });
  for (const id of partIds) turn.parts.push({ type: 'tool', id, kind: 'other', title: '', status: 'loading' });
}

/** No part for blank text. */
function partOf(type: Exclude<Part['type'], 'tool'>, text: string): Part[] {
  return text.trim() === '' ? [] : [{ type, text }];
}
