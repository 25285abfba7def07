import { z } from 'zod';
import { readText } from '#main/host/read-text';
import type { Hermes } from './hermes';
import { StateDatabase } from './history/database';
import { sql } from './history/sql';
import { parseJson } from './json-text';

const processList = z.array(z.object({ session_key: z.string().nullish() })).catch([]);

/** Whether a subagent or a background command of this session still runs. Over ACP, Hermes never says when they end. */
export async function isBackgroundWorkRunning(
  hermes: Hermes,
  sessionId: string,
  signal: AbortSignal,
): Promise<boolean> {
  const database = new StateDatabase(hermes.host, (await hermes.install()).database);
  const listPath = await hermes.pathInHome('processes.json', signal);
  const [[subagents = []], processes] = await Promise.all([
    database.read(
      ({ tables }) => [
        tables.has('async_delegations')
          ? sql`SELECT 1 FROM async_delegations WHERE origin_session = ${sessionId} AND state IN ('running', 'finalizing')`
          : sql`SELECT 1 FROM sessions child JOIN sessions parent ON parent.id = child.parent_session_id
              WHERE parent.id = ${sessionId} AND child.ended_at IS NULL AND parent.end_reason IS NOT 'compression'`,
      ],
      signal,
    ),
    readText(hermes.host, listPath, signal),
  ]);
  const commands = processList.parse(parseJson(processes ?? ''));
  return subagents.length > 0 || commands.some(({ session_key }) => session_key === sessionId);
}
