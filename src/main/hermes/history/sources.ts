// What a session's source says about its chat.

import { OWN_SOURCE } from '../quirks';
import type { Schema } from './database';
import { sql, type Sql } from './sql';

/** Sources of sessions that no person started, or that ran a single prompt for a script. */
export const AUTOMATED = ['cron', 'webhook', 'msgraph_webhook', 'batch', 'kanban', 'curator', 'oneshot'];

/** A gateway loads these in place: its own chats, those of Hermes's local surfaces, and imported ones. */
const ADOPTED = new Set(['local', 'cli', 'tui', 'gui', 'desktop', 'oneshot', 'tool', 'claude-code', 'codex-cli']);

/** The source of a row of `sessions` named `s`. A gateway may store `local`, and the surface beside it. */
export function sourceOf({ sessions }: Schema): Sql {
  if (!sessions.has('created_source')) return sql`s.source`;
  return sql`CASE s.source WHEN 'local' THEN coalesce(s.created_source, s.source) ELSE s.source END`;
}

/** Whether a session is a part of another chat's work, which is only ever read. */
export function isSubagent(source: string): boolean {
  return source === 'subagent' || source === 'tool';
}

/** Whether Hermes loads a chat of this source over ACP. */
export function canContinue(source: string, hasGateway: boolean): boolean {
  return source === OWN_SOURCE || (hasGateway && ADOPTED.has(source));
}
