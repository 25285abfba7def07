// What the extension says of subagents, background processes and their reports.
import { z } from 'zod';
import type { ToolKind } from '#shared/transcript/model';
import { describeCall } from './tool-call';

const state = z.enum(['running', 'done', 'failed', 'stopped']);

const VERBS: Record<ToolKind, string> = {
  read: 'Reading',
  edit: 'Editing',
  execute: 'Running',
  fetch: 'Fetching',
  browser: 'Browsing',
  search: 'Searching for',
  other: 'Using',
};

const step = z.object({ tool: z.string(), preview: z.string() }).transform(({ tool, preview }) => {
  const { kind, title } = describeCall(tool, {});
  return kind === 'other' || preview === '' ? `Using ${title}` : `${VERBS[kind]} ${preview}`;
});

/** All that is known of one subagent. It has a `step` while it uses a tool, and a `result` once it has ended. */
export const subagentEvent = z
  .object({
    type: z.literal('subagent'),
    id: z.string(),
    goal: z.string(),
    state,
    step: step.optional(),
    result: z.string().optional(),
  })
  .transform(({ type: _type, step: doing = 'Thinking', result = doing, ...rest }) => ({ ...rest, news: result }));

export const processEvent = z
  .object({ type: z.literal('process'), id: z.string(), command: z.string(), state, exitCode: z.number().nullable() })
  .transform(({ type: _type, ...rest }) => rest);

/** It is offered again, under the same id, until it is acknowledged. */
export const reportEvent = z.object({ type: z.literal('report'), id: z.string(), text: z.string() });

export const featureOffEvent = z.object({ type: z.literal('off'), feature: z.enum(['subagents', 'processes']) });
