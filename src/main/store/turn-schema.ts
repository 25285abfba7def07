import { z } from 'zod';
import { COST_STATUSES } from '#shared/cost';
import { FAILURE_KINDS } from '#shared/failure';
import { promptSchema } from '#shared/ipc/chat';
import type { Turn } from '#shared/transcript/model';
import type { TurnEvent } from '#shared/transcript/reducer';

const diffs = z.array(
  z.union([
    z.object({ path: z.string(), oldText: z.string(), newText: z.string(), isFragment: z.boolean().optional() }),
    z.object({ path: z.string(), patch: z.string() }),
  ]),
);

const toolCall = z.object({
  type: z.literal('tool'),
  id: z.string(),
  kind: z.enum(['read', 'edit', 'execute', 'fetch', 'browser', 'search', 'other']),
  title: z.string(),
  status: z.enum([
    'waiting',
    'running',
    'done',
    'failed',
    'denied',
    'expired',
    'too-late',
    'stopped',
    'unreported',
    'loading',
  ]),
  wasAllowed: z.boolean().optional(),
  isAskedOfAll: z.boolean().optional(),
  name: z.string().optional(),
  exitCode: z.number().optional(),
  outcome: z.string().optional(),
  args: z.string().optional(),
  output: z.string().optional(),
  liveOutput: z.string().optional(),
  diffs: diffs.optional(),
  startedAt: z.number().optional(),
  durationMs: z.number().optional(),
});

const words = z.object({ type: z.enum(['text', 'reasoning', 'guidance', 'summary', 'note']), text: z.string() });

const cost = z.object({ usd: z.number(), statuses: z.array(z.enum(COST_STATUSES)) });

export const failureSchema = z.object({
  kind: z.enum(FAILURE_KINDS).catch('unexpected'),
  cause: z.string(),
  remedy: z.string(),
  details: z.string().optional(),
});

const ending = z.discriminatedUnion('type', [
  z.object({ type: z.literal('stopped') }),
  z.object({ type: z.literal('cut') }),
  z.object({ type: z.literal('done'), finishReason: z.string().optional() }),
  z.object({ type: z.literal('failed'), failure: failureSchema }),
]);

/** A turn as the store holds it. References into Hermes's database go stale, so reading drops them. */
export const turnSchema: z.ZodType<Turn> = z.object({
  id: z.string(),
  prompt: promptSchema.nullable(),
  parts: z.array(z.discriminatedUnion('type', [toolCall, words])),
  outcome: z.discriminatedUnion('type', [z.object({ type: z.literal('running') }), ending]),
  startedAt: z.number(),
  endedAt: z.number().optional(),
  durationMs: z.number().optional(),
  tokens: z.number().optional(),
  cost: cost.optional(),
  note: z.string().optional(),
});

/** A turn's first event is `whole`: the turn as it began, or all of it once its events have been folded into one. */
export type StoredEvent = TurnEvent | { type: 'whole'; turn: Turn };

export const eventSchema: z.ZodType<StoredEvent> = z.discriminatedUnion('type', [
  z.object({ type: z.literal('whole'), turn: turnSchema }),
  z.object({ type: z.enum(['text', 'reasoning', 'guidance', 'noted']), text: z.string() }),
  z.object({ type: z.literal('tool-started'), call: toolCall }),
  z.object({
    type: z.literal('tool-changed'),
    id: z.string(),
    change: toolCall.omit({ type: true, id: true }).partial(),
  }),
  z.object({ type: z.literal('tool-printed'), id: z.string(), tail: z.string() }),
  z.object({ type: z.literal('spent'), cost }),
  z.object({ type: z.literal('tool-asked'), id: z.string(), diffs, isAskedOfAll: z.boolean().optional() }),
  z.object({
    type: z.literal('tool-answered'),
    id: z.string(),
    verdict: z.enum(['allowed', 'denied', 'expired', 'stopped', 'withdrawn']),
  }),
  z.object({
    type: z.literal('ended'),
    outcome: ending,
    tokens: z.number().optional(),
    note: z.string().optional(),
    retract: z.string().optional(),
    rewritten: z.string().optional(),
    unheard: z.array(z.string()).optional(),
  }),
]);
