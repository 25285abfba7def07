import { z } from 'zod';
import { chainsOf } from './chain-sql';
import { isSubagent } from './chats';
import { parseRows, type Schema, type StateDatabase } from './database';
import { sourceOf } from './sources';
import { joined, Sql, sql } from './sql';

/** Every time zone's midnight falls on a quarter of an hour, so the host need not know the user's. */
const SLOT_SECONDS = 900;

const amount = z.number().nonnegative().catch(0);
const seconds = z.number().nullable().catch(null);

const counts = z.object({
  model: z.string().nullable().catch(null),
  input_tokens: amount,
  output_tokens: amount,
  cache_read_tokens: amount,
  cache_write_tokens: amount,
  estimated_cost_usd: amount,
  actual_cost_usd: amount,
  cost_status: z.string().nullable().catch(null),
});

const sessionRow = counts.extend({
  id: z.string(),
  started_at: z.number(),
  /** The session that it worked for, at any depth, or else itself. */
  top: z.string(),
});

/** `chat` is the first session of the chain that `top` is in. */
const chatRow = z.object({ top: z.string(), chat: z.string(), source: z.string() });

const modelRow = counts.extend({
  session_id: z.string(),
  /** Empty for the conversation's own calls. Others, as for a title or a summary, are not in their session's row. */
  task: z.string().catch(''),
  first_seen: seconds,
  last_seen: seconds,
});

const replyRow = z.object({ id: z.string(), at: z.number(), replies: z.number() });

export type Counts = z.infer<typeof counts>;

export interface SessionUsage extends z.infer<typeof sessionRow>, z.infer<typeof chatRow> {
  /** From 0.19. */
  byModel: z.infer<typeof modelRow>[];
  /** How many replies it got in each quarter of an hour. */
  replies: z.infer<typeof replyRow>[];
}

/** All the counts of each session that has done something since that time, in seconds. */
export async function readSessionUsage(
  database: StateDatabase,
  since: number,
  signal: AbortSignal,
): Promise<SessionUsage[]> {
  const [sessions, chats, replies, models] = await database.read((schema) => statements(schema, since), signal, 'scan');
  const repliesOf = Map.groupBy(parseRows(replyRow, replies), ({ id }) => id);
  const modelsOf = Map.groupBy(parseRows(modelRow, models), ({ session_id }) => session_id);
  const chatOf = new Map(parseRows(chatRow, chats).map((row) => [row.top, row]));
  return parseRows(sessionRow, sessions).flatMap((session) => {
    const chat = chatOf.get(session.top);
    const parts = { byModel: modelsOf.get(session.id) ?? [], replies: repliesOf.get(session.id) ?? [] };
    return chat ? [{ ...session, ...chat, ...parts }] : [];
  });
}

/** Planner hint: `CROSS JOIN` has rows looked up from the sessions that were found, and not scanned. */
function statements(schema: Schema, since: number): Sql[] {
  const hasModels = schema.tables.has('session_model_usage');
  const active = sql`active(id) AS (
    SELECT id FROM sessions s WHERE started_at >= ${since}
      OR EXISTS (SELECT 1 FROM messages WHERE session_id = s.id AND timestamp >= ${since})
    ${hasModels ? sql`UNION SELECT session_id FROM session_model_usage WHERE last_seen >= ${since}` : sql``})`;

  const worksForParent = sql`((${isSubagent(schema)}) AND EXISTS (SELECT 1 FROM sessions WHERE id = s.parent_session_id))`;
  const columns = Object.keys(counts.shape)
    .filter((name) => schema.sessions.has(name))
    .map((name) => new Sql(`spender.${name}`));
  const tops = sql`${active},
    above(spender, id) AS (
      SELECT id, id FROM active
      UNION
      SELECT spender, s.parent_session_id FROM above CROSS JOIN sessions s ON s.id = above.id WHERE ${worksForParent}),
    tops(spender, id) AS (
      SELECT spender, s.id FROM above CROSS JOIN sessions s ON s.id = above.id WHERE ${worksForParent} IS NOT 1)`;
  const sessions = sql`WITH RECURSIVE ${tops}
    SELECT spender.id, spender.started_at, tops.id AS top, ${joined(columns, ', ')}
    FROM tops CROSS JOIN sessions spender ON spender.id = tops.spender`;
  // It is not joined to the above in SQL: neither side has an index, and the time would grow with the square.
  const chats = sql`WITH RECURSIVE ${tops}, ${chainsOf(schema, sql`(SELECT id FROM tops)`)}
    SELECT asked AS top, root AS chat, ${sourceOf(schema)} AS source FROM roots CROSS JOIN sessions s ON s.id = root`;

  // A fork or a copy starts with rows that are older than itself, and a compaction repeats rows with their times.
  const replies = sql`WITH ${active}
    SELECT s.id, CAST(m.timestamp / ${SLOT_SECONDS} AS INTEGER) * ${SLOT_SECONDS} AS at,
      count(DISTINCT m.timestamp) AS replies
    FROM active CROSS JOIN sessions s USING (id) CROSS JOIN messages m ON m.session_id = s.id
    WHERE m.timestamp >= s.started_at AND m.role = 'assistant' GROUP BY s.id, at`;

  const models = sql`WITH ${active}
    SELECT usage.* FROM active CROSS JOIN session_model_usage usage ON usage.session_id = active.id`;
  return hasModels ? [sessions, chats, replies, models] : [sessions, chats, replies];
}
