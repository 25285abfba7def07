// Before 0.18, and where compacting in place is turned off, a compaction ends a session and goes on in a child.
// So does a reset of a gateway's own chat. Any other reset, such as /new in Telegram, begins another chat.

import type { Schema } from './database';
import { Sql, sql, validJson } from './sql';

function isUnmarked(name: string): Sql {
  return new Sql(`(${name}.source NOT IN ('tool', 'subagent')
    AND instr(coalesce(${name}.model_config, ''), '"_delegate_from"') = 0
    AND instr(coalesce(${name}.model_config, ''), '"_branched_from"') = 0)`);
}

/** Older releases do not mark a subagent. It started before its parent ended, and the continuation came after it. */
const FOLLOWS_COMPACTION = sql`(parent.end_reason = 'compression' AND ${isUnmarked('child')} AND (
  child.started_at >= parent.ended_at OR NOT EXISTS (
    SELECT 1 FROM sessions later
    WHERE later.parent_session_id = parent.id AND later.started_at > child.started_at AND ${isUnmarked('later')})))`;

/** Whether a reset of its parent began the session. A compaction's child may inherit the mark of an earlier reset. */
export function beganWithReset(name: string): Sql {
  const session = new Sql(name);
  return sql`(json_extract(${validJson(sql`${session}.model_config`)}, '$._reset_from') = ${session}.parent_session_id)`;
}

/** In a gateway's own chat, `chat_id` is the id of one of its sessions. In a messaging chat it is the platform's. */
function childContinuesParent({ sessions }: Schema): Sql {
  if (!sessions.has('chat_id')) return FOLLOWS_COMPACTION;
  return sql`(${FOLLOWS_COMPACTION} OR (child.chat_id = parent.chat_id AND ${beganWithReset('child')}
    AND EXISTS (SELECT 1 FROM sessions owner WHERE owner.id = child.chat_id)))`;
}

/**
 * Tables for a `WITH RECURSIVE`, from a query for session ids: `roots(asked, root)` has the first session of the chain
 * of each, and `chain(root, id)` all the sessions of those chains.
 */
export function chainsOf(schema: Schema, sessionIds: Sql): Sql {
  const continues = childContinuesParent(schema);
  return sql`
    ancestors(asked, id) AS (
      SELECT id, id FROM sessions WHERE id IN ${sessionIds}
      UNION
      SELECT asked, parent.id FROM ancestors
      CROSS JOIN sessions child ON child.id = ancestors.id
      CROSS JOIN sessions parent ON parent.id = child.parent_session_id
      WHERE ${continues}),
    roots(asked, root) AS (
      SELECT asked, id FROM ancestors WHERE NOT EXISTS (
        SELECT 1 FROM sessions child CROSS JOIN sessions parent ON parent.id = child.parent_session_id
        WHERE child.id = ancestors.id AND ${continues})),
    chain(root, id) AS (
      SELECT root, root FROM roots
      UNION
      SELECT root, child.id FROM chain
      CROSS JOIN sessions parent ON parent.id = chain.id
      CROSS JOIN sessions child ON child.parent_session_id = parent.id
      WHERE ${continues})`;
}
