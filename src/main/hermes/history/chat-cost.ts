import { z } from 'zod';
import { type Cost, costOf, sumCosts } from '#shared/cost';
import { chainsOf } from './chain-sql';
import { isSubagent } from './chats';
import { parseRows, type Schema, type StateDatabase } from './database';
import { anyOf, type Sql, sql } from './sql';

const amount = z.number().nullable().catch(null);

const usageRow = z.object({
  model: z.string().nullable(),
  /** Empty for the conversation's own calls. Others, as for a title or a summary, are not in their session's row. */
  task: z.string().catch(''),
  estimated_cost_usd: amount,
  actual_cost_usd: amount,
  cost_status: z.string().nullable().catch(null),
});

type UsageRow = z.infer<typeof usageRow>;

/** What a chat has cost: all the sessions of its chain, and their subagents at any depth. */
export async function readChatCost(database: StateDatabase, sessionId: string, signal: AbortSignal): Promise<Cost> {
  const [sessionRows, modelRows] = await database.read((schema) => usageOf(schema, sessionId), signal);
  const byModel = parseRows(usageRow, modelRows);
  const ownCalls = byModel.filter(({ task }) => task === '');
  // Hermes stores 0 and no status for a side call, both where it was free and where it had no price.
  const isFree = ({ model }: UsageRow): boolean =>
    ownCalls.some((own) => own.model === model && usdIn(own) === 0 && own.cost_status !== 'unknown');
  const sideCalls = byModel.filter((row) => row.task !== '' && (usdIn(row) > 0 || !isFree(row)));
  return sumCosts([
    ...[...parseRows(usageRow, sessionRows), ...sideCalls].map(costIn),
    // A session's row has the status of its last call only, which hides that an earlier model had no price.
    ...ownCalls.map((row) => ({ ...costIn(row), usd: 0 })),
  ]);
}

const usdIn = (row: UsageRow): number => row.actual_cost_usd || (row.estimated_cost_usd ?? 0);

const costIn = (row: UsageRow): Cost => costOf(usdIn(row), row.cost_status);

/** Planner hint: `CROSS JOIN` has rows looked up from the sessions that were found, and not scanned. */
function usageOf(schema: Schema, sessionId: string): Sql[] {
  if (!schema.sessions.has('cost_status')) return [];
  const spenders = sql`WITH RECURSIVE ${chainsOf(schema, anyOf([sessionId]))},
    spenders(id) AS (
      SELECT id FROM chain
      UNION
      SELECT s.id FROM spenders CROSS JOIN sessions s ON s.parent_session_id = spenders.id WHERE ${isSubagent(schema)})`;
  const sessions = sql`${spenders}
    SELECT model, estimated_cost_usd, actual_cost_usd, cost_status FROM spenders CROSS JOIN sessions USING (id)
    WHERE cost_status IS NOT NULL OR input_tokens > 0 OR estimated_cost_usd > 0 OR actual_cost_usd > 0`;
  const byModel = sql`${spenders}
    SELECT usage.* FROM spenders CROSS JOIN session_model_usage usage ON usage.session_id = spenders.id`;
  return schema.tables.has('session_model_usage') ? [sessions, byModel] : [sessions];
}
