import { createHash } from 'node:crypto';
import { z } from 'zod';
import type { Part, Turn } from '#shared/transcript/model';
import { splitGuidance } from '../tool-result';
import { decodeContent, markCut, splitSummary, TEXT_LIMIT_BYTES } from './content';
import { textBytes } from './database';
import type { StoredTurn, ToolStep } from './pages';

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
  calls: z.number(),
  callBytes: z.number(),
  callId: z.string().nullable(),
  summaryForm: z.number(),
  isSummaryOnly: z.number(),
  /** Set on a prompt: how many times it has been given, counting this one. */
  occurrence: z.number().nullable(),
});

export type MessageRow = z.infer<typeof messageRow>;

/** Only a chat's first turn can be without a prompt. */
const OPENING_KEY = 'opening';

const NORMAL_FINISHES = new Set(['stop', 'tool_calls', 'end_turn']);

const INTERRUPTED = /^Operation interrupted(?:\.|: [^\n]*| during retry[^\n]*)$/;

/** `occurrence` counts from 1. Hermes trims a prompt when it loads a session, so the key leaves out what it trims. */
export function turnKey(prompt: string, occurrence: number): string {
  return `${createHash('sha256').update(trimBlanks(prompt)).digest('hex').slice(0, 16)}-${occurrence}`;
}

/** Gives turns from a replay the keys that they have in the database. */
export function keyTurns(turns: Turn[]): Turn[] {
  const counts = new Map<string, number>();
  return turns.map((turn) => {
    if (!turn.prompt) return { ...turn, id: OPENING_KEY };
    const words = trimBlanks(turn.prompt.text);
    const occurrence = (counts.get(words) ?? 0) + 1;
    counts.set(words, occurrence);
    return { ...turn, id: turnKey(words, occurrence) };
  });
}

/** As SQL's `trim` does where occurrences are counted: prompts that differ there must differ here. */
function trimBlanks(text: string): string {
  const start = text.search(/[^ \t\r\n]/);
  return start < 0 ? '' : text.slice(start, text.search(/[^ \t\r\n][ \t\r\n]*$/) + 1);
}

export function toTurns(rows: MessageRow[]): StoredTurn[] {
  const turns: StoredTurn[] = [];
  let open: Required<StoredTurn> | undefined;
  for (const row of rows) {
    const at = Math.round(row.at * 1000);
    if (!open || row.occurrence !== null) {
      const id = row.occurrence === null ? OPENING_KEY : turnKey(row.content, row.occurrence);
      const turn: Turn = { id, prompt: null, parts: [], outcome: { type: 'done' }, startedAt: at };
      open = { turn, row: row.id, messages: 0, steps: [] };
      turns.push(open);
    }
    open.messages++;
    if (row.role === 'tool') addResult(open.turn, open.steps, row);
    else addMessage(open.turn, open.steps, row);
    if (row.role !== 'user' && row.summaryForm === 0) open.turn.endedAt = at;
  }
  return turns;
}

function addResult(turn: Turn, steps: ToolStep[], row: MessageRow): void {
  const step = steps.at(-1);
  if (step) {
    step.results.push({ row: row.id, callId: row.callId ?? '', bytes: row.bytes });
    step.bytes += row.bytes;
  }
  for (const text of splitGuidance(row.content).guidance) turn.parts.push({ type: 'guidance', text });
}

function addMessage(turn: Turn, steps: ToolStep[], row: MessageRow): void {
  const content = decodeContent(row.content);
  const text = row.isCut ? markCut(content.text, row.bytes) : content.text;
  const { before, summary, after } = row.summaryForm ? splitSummary(text) : { before: text, summary: '', after: '' };
  const add = (type: Exclude<Part['type'], 'tool'>, words: string): void => {
    if (words.trim() !== '') turn.parts.push({ type, text: words });
  };

  if (row.isSummaryOnly || row.summaryForm === 1) return add('summary', summary);
  if (row.role === 'user') {
    const attachments = content.images.map((url, index) => ({
      type: 'image' as const,
      id: `image-${index}`,
      name: 'Image',
      url,
    }));
    turn.prompt = { text: before + after, ...(attachments.length > 0 && { attachments }) };
    return add('summary', summary);
  }
  if (INTERRUPTED.test(text) && row.calls === 0 && row.finishReason === null) {
    turn.outcome = { type: 'stopped' };
    return;
  }

  add('reasoning', row.reasoningBytes > TEXT_LIMIT_BYTES ? markCut(row.reasoning, row.reasoningBytes) : row.reasoning);
  add('text', before);
  add('summary', summary);
  add('text', after);
  const { finishReason } = row;
  turn.outcome = { type: 'done', ...(finishReason && !NORMAL_FINISHES.has(finishReason) && { finishReason }) };

  if (row.calls === 0) return;
  const earlier = steps.reduce((count, step) => count + step.calls, 0);
  steps.push({ row: row.id, calls: row.calls, bytes: row.callBytes, results: [] });
  for (let call = earlier; call < earlier + row.calls; call++) {
    turn.parts.push({ type: 'tool', id: callPartId(call), kind: 'other', title: '', status: 'loading' });
  }
}

/** A provider's own ids may repeat, and are not read with the text. `index` counts the calls of one turn. */
export function callPartId(index: number): string {
  return `call-${index}`;
}
