// A plan is the list that the model keeps with Hermes's `todo` tool. Each result of that tool has the whole list.

import type { PlanEntry } from '@agentclientprotocol/sdk/unstable';
import { z } from 'zod';
import type { PlanStep } from '#shared/plan';
import type { ToolCall } from '#shared/transcript/model';
import { parseJson } from './json-text';

/** ACP has no status for a cancelled step, so Hermes sends it as completed, behind this mark. */
const CANCELLED_MARK = '[cancelled] ';

const todoResult = z.object({
  todos: z.array(
    z.object({
      content: z.string(),
      status: z.enum(['pending', 'in_progress', 'completed', 'cancelled']).catch('pending'),
    }),
  ),
});

export function isPlanCall({ name }: ToolCall): boolean {
  return name === 'todo' || name === 'todo_list';
}

export function planInUpdate(entries: PlanEntry[]): PlanStep[] {
  return entries.map(({ content, status }) =>
    status === 'completed' && content.startsWith(CANCELLED_MARK)
      ? { text: content.slice(CANCELLED_MARK.length), status: 'cancelled' }
      : { text: content, status },
  );
}

/** Null for a result that has no list. */
export function planInResult(output: string): PlanStep[] | null {
  const todos = todoResult.safeParse(parseJson(output)).data?.todos;
  return todos?.map(({ content, status }) => ({ text: content, status })) ?? null;
}
