import { z } from 'zod';
import { FAILURE_KINDS } from '#shared/failure';
import { promptSchema } from '#shared/ipc/chat';
import type { Turn } from '#shared/transcript/model';

const toolCall = z.object({
  type: z.literal('tool'),
  id: z.string(),
  kind: z.enum(['read', 'edit', 'execute', 'fetch', 'browser', 'search', 'other']),
  title: z.string(),
  status: z.enum(['waiting', 'running', 'done', 'failed', 'denied', 'expired', 'stopped', 'unreported', 'loading']),
  name: z.string().optional(),
  exitCode: z.number().optional(),
  args: z.string().optional(),
  output: z.string().optional(),
  diffs: z
    .array(
      z.union([
        z.object({ path: z.string(), oldText: z.string(), newText: z.string() }),
        z.object({ path: z.string(), patch: z.string() }),
      ]),
    )
    .optional(),
});

const words = z.object({ type: z.enum(['text', 'reasoning', 'guidance', 'summary']), text: z.string() });

const failure = z.object({
  kind: z.enum(FAILURE_KINDS).catch('unexpected'),
  cause: z.string(),
  remedy: z.string(),
  details: z.string().optional(),
});

/** A turn as the store holds it. References into Hermes's database go stale, so reading drops them. */
export const turnSchema: z.ZodType<Turn> = z.object({
  id: z.string(),
  prompt: promptSchema.nullable(),
  parts: z.array(z.discriminatedUnion('type', [toolCall, words])),
  outcome: z.discriminatedUnion('type', [
    z.object({ type: z.enum(['running', 'stopped', 'cut']) }),
    z.object({ type: z.literal('done'), finishReason: z.string().optional() }),
    z.object({ type: z.literal('failed'), failure }),
  ]),
  startedAt: z.number(),
  endedAt: z.number().optional(),
  durationMs: z.number().optional(),
  tokens: z.number().optional(),
  note: z.string().optional(),
});
