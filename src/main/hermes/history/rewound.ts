// A rewind sets `active = 0` and leaves `compacted = 0`. So does a later Hermes for the original of a row that a
// compaction keeps. A compaction writes all live rows anew, so such an original lies before every one of them.
//
//   id  active  compacted  content      result
//   1   0       1          user: One    summarised
//   2   0       0          user: Two    before every live row: kept, as 4
//   3   1       0          the summary
//   4   1       0          user: Two
//   5   0       0          user: Three  rewound

import { z } from 'zod';
import { chainsOf } from './chain-sql';
import { parseRows, type Schema, type StateDatabase } from './database';
import { isOnlyNote, kindOf, summaryForm, TEXT } from './message-sql';
import { optional, sql, type Sql } from './sql';

/**
 * When each turn that a rewind took out had started, oldest first. A turn that is in doubt is left out, as is one that
 * was rewound before its session's last compaction.
 */
export async function readRewound(database: StateDatabase, sessionId: string, signal: AbortSignal): Promise<number[]> {
  const [rows] = await database.read(
    (schema) =>
      schema.sessions.has('rewind_count') && schema.messages.has('active') ? [rewoundPrompts(schema, sessionId)] : [],
    signal,
  );
  return [...new Set(parseRows(z.object({ at: z.number() }), rows).map(({ at }) => Math.round(at * 1000)))];
}

/** Planner hint: `CROSS JOIN` reads no message of a session that was never rewound. */
function rewoundPrompts(schema: Schema, sessionId: string): Sql {
  const column = (name: string, otherwise?: string): Sql => optional(schema.messages, name, otherwise);
  const isOtherKept = sql`(other.active IS NOT 0 OR ${column('other.compacted', '0')} = 1)`;
  const ofSession = sql`FROM messages other WHERE other.session_id = s.id`;
  const isPrompt = sql`m.role = 'user' AND ${kindOf(schema)} IS NULL
    AND ${summaryForm(schema)} != 1 AND NOT ${isOnlyNote(TEXT)}`;
  const followsCompactions = sql`(m.id > (SELECT min(other.id) ${ofSession} AND other.active = 1)
    OR NOT EXISTS (SELECT 1 ${ofSession} AND other.active = 0 AND ${column('other.compacted', '0')} = 1))`;
  // A rewind takes all that follows too. Hermes also retires single rows, such as a queued prompt that it moves.
  const leavesReply = sql`(SELECT other.role != 'user' AND other.active = 1 AND other.timestamp > m.timestamp
    ${ofSession} AND other.id > m.id ORDER BY other.id LIMIT 1) IS 1`;
  // A copy keeps the time, and a prompt that was joined to an earlier one keeps only its words.
  const livesOn = sql`EXISTS (
    SELECT 1 FROM messages other WHERE other.session_id IN (SELECT id FROM chain)
      AND other.timestamp < m.timestamp + 0.001 AND other.role = 'user' AND ${isOtherKept}
      AND (other.timestamp > m.timestamp - 0.001 OR (other.id > m.id AND instr(other.content, char(10, 10) || m.content))))
    OR EXISTS (SELECT 1 ${ofSession} AND other.active = 1 AND ${column('other.message_uid')} = ${column('m.message_uid')})`;
  return sql`WITH RECURSIVE ${chainsOf(schema, sql`(${sessionId})`)}
    SELECT CAST(m.timestamp AS REAL) AS at
    FROM chain CROSS JOIN sessions s ON s.id = chain.id CROSS JOIN messages m ON m.session_id = s.id
    WHERE s.rewind_count > 0 AND m.active = 0 AND ${column('m.compacted', '0')} = 0
      AND ${isPrompt} AND ${followsCompactions} AND NOT ${leavesReply} AND NOT (${livesOn})
    ORDER BY at`;
}
