import { z } from 'zod';
import { hasLedger } from './admissions';
import { beganWithReset, chainsOf } from './chain-sql';
import { parseRows, type StateDatabase } from './database';
import { sql } from './sql';

/** When a gateway last reset the chat, or null. The rows from before stay, and the model no longer has them. */
export async function readLastReset(
  database: StateDatabase,
  sessionId: string,
  signal: AbortSignal,
): Promise<number | null> {
  const [rows] = await database.read(
    (schema) =>
      hasLedger(schema)
        ? [
            sql`WITH RECURSIVE ${chainsOf(schema, sql`(${sessionId})`)}
              SELECT CAST(max(s.started_at) AS REAL) * 1000 AS at FROM chain CROSS JOIN sessions s ON s.id = chain.id
              WHERE chain.id != chain.root AND ${beganWithReset('s')}`,
          ]
        : [],
    signal,
  );
  return parseRows(z.object({ at: z.number().nullable() }), rows)[0]?.at ?? null;
}
