import { z } from 'zod';
import type { Subagent, WorkState } from '#shared/work';
import { chainsOf } from './chain-sql';
import { parseRows, type Schema, type StateDatabase } from './database';
import { TEXT } from './message-sql';
import { anyOf, sql, type Sql } from './sql';

/** More of an answer than fits on a subagent's row. */
const NEWS_CHARS = 300;

const subagentRow = z.object({
  id: z.string(),
  goal: z.string().nullable(),
  startedAt: z.number(),
  endedAt: z.number().nullable(),
  lastRole: z.string().nullable(),
  lastWords: z.string().nullable(),
  finishReason: z.string().nullable(),
});

type SubagentRow = z.infer<typeof subagentRow>;

/** The subagents that any session of these chats has started, oldest first. Releases before 0.18 do not mark them. */
export async function readSubagents(
  database: StateDatabase,
  sessionIds: string[],
  signal: AbortSignal,
): Promise<Subagent[]> {
  const [rows] = await database.read((schema) => [subagentsOf(schema, sessionIds)], signal);
  return parseRows(subagentRow, rows).flatMap((row) => {
    if (row.goal === null) return [];
    const state = stateOf(row);
    return {
      id: row.id,
      goal: row.goal,
      state,
      news: state === 'done' ? (row.lastWords ?? '') : '',
      startedAt: Math.round(row.startedAt * 1000),
      endedAt: row.endedAt === null ? null : Math.round(row.endedAt * 1000),
    };
  });
}

/** Planner hint: `CROSS JOIN` has sessions looked up from the chain, and not scanned. */
function subagentsOf(schema: Schema, sessionIds: string[]): Sql {
  return sql`WITH RECURSIVE ${chainsOf(schema, anyOf(sessionIds))}
    SELECT s.id, s.started_at AS startedAt, s.ended_at AS endedAt,
      (SELECT ${TEXT} FROM messages m WHERE m.session_id = s.id AND m.role = 'user'
        ORDER BY m.timestamp, m.id LIMIT 1) AS goal,
      m.role AS lastRole, substr(${TEXT}, 1, ${NEWS_CHARS}) AS lastWords, m.finish_reason AS finishReason
    FROM chain CROSS JOIN sessions s ON s.parent_session_id = chain.id
    LEFT JOIN messages m ON m.id = (SELECT max(id) FROM messages WHERE session_id = s.id)
    WHERE s.source = 'subagent'
    ORDER BY s.started_at, s.id`;
}

/** Hermes ends every subagent's session for the same reason, so only its last message tells how it went. */
function stateOf({ endedAt, lastRole, finishReason }: SubagentRow): WorkState {
  if (endedAt === null || lastRole !== 'assistant' || finishReason === 'tool_calls') return 'unknown';
  return finishReason === null ? 'stopped' : 'done';
}
