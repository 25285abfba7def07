// The calls that take turns back or copy them. A row is the id of a prompt's row, read just before.
import { z } from 'zod';
import type { Agent } from './acp/agent';

const copied = z.object({ sessionId: z.string(), isPartial: z.boolean() });

/** Hermes's id of the subagents or the process that a report is about. The call that started them gave it too. */
export function workIdIn(report: string): string | undefined {
  return /^[^\n]*?\b((?:deleg|proc)_\w+)/.exec(report)?.[1];
}

/** With no row, the agent forgets only what it has and the rows lack. */
export async function rewindTo(agent: Agent, row: number | null): Promise<void> {
  await agent.extension.call('rewind', 'rewind', { row }, z.unknown());
}

/** `isPartial` is whether the original has older rows, from before a compaction, which the copy lacks. */
export function copySession(
  agent: Agent,
  original: { from: string; cwd: string; beforeRow?: number | null },
): Promise<z.infer<typeof copied>> {
  return agent.extension.call('copies', 'copy', original, copied);
}
