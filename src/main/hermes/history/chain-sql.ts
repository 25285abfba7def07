// Before 0.18, and where compacting in place is turned off, a compaction ends a session and goes on in a child.

import { Sql, sql } from './sql';

function isUnmarked(name: string): Sql {
  return new Sql(`(${name}.source NOT IN ('tool', 'subagent')
    AND instr(coalesce(${name}.model_config, ''), '"_delegate_from"') = 0
    AND instr(coalesce(${name}.model_config, ''), '"_branched_from"') = 0)`);
}

/** Older releases do not mark a subagent. It started before its parent ended, and the continuation came after it. */
const CHILD_CONTINUES_PARENT = sql`(parent.end_reason = 'compression' AND ${isUnmarked('child')} AND (
  child.started_at >= parent.ended_at OR NOT EXISTS (
    SELECT 1 FROM sessions later
    WHERE later.parent_session_id = parent.id AND later.started_at > child.started_at AND ${isUnmarked('later')})))`;

/**
 * Tables for a `WITH RECURSIVE`, from a query for session ids: `roots(asked, root)` has the first session of the chain
 * of each, and `chain(root, id)` all the sessions of those chains.
 */
export function chainsOf(sessionIds: Sql): Sql {
  return sql`
    ancestors(asked, id) AS (
      SELECT id, id FROM sessions WHERE id IN ${sessionIds}
      UNION
      SELECT asked, parent.id FROM ancestors
      CROSS JOIN sessions child ON child.id = ancestors.id
      CROSS JOIN sessions parent ON parent.id = child.parent_session_id
      WHERE ${CHILD_CONTINUES_PARENT}),
    roots(asked, root) AS (
      SELECT asked, id FROM ancestors WHERE NOT EXISTS (
        SELECT 1 FROM sessions child CROSS JOIN sessions parent ON parent.id = child.parent_session_id
        WHERE child.id = ancestors.id AND ${CHILD_CONTINUES_PARENT})),
    chain(root, id) AS (
      SELECT root, root FROM roots
      UNION
      SELECT root, child.id FROM chain
      CROSS JOIN sessions parent ON parent.id = chain.id
      CROSS JOIN sessions child ON child.parent_session_id = parent.id
      WHERE ${CHILD_CONTINUES_PARENT})`;
}
