import { z } from 'zod';
import type { ChatFigures, StoredChat } from '#shared/sessions';
import type { QueryLane } from '../../host/host';
import { readStoredPrompt } from '../stored-prompt';
import { hasLedger } from './admissions';
import { chainsOf } from './chain-sql';
import { parseRows, type Schema, type StateDatabase } from './database';
import { ABRIDGED_TEXT, HAS_ADDED_TEXT, isOnlyNote, isShown, kindOf, summaryForm, TEXT } from './message-sql';
import { canContinue, sourceOf } from './sources';
import { anyOf, optional, sql, validJson, type Sql } from './sql';

/** Where Hermes will send a chat when it loads it. */
export interface StoredRoute {
  provider: string | null;
  url: string | null;
  model: string | null;
}

export interface Chain {
  chat: StoredChat;
  figures: ChatFigures;
  route: StoredRoute;
  /** Oldest first. */
  sessionIds: string[];
  /** The session with its newest message. Null where it has none. */
  activeId: string | null;
  /** The session under whose id a gateway runs the chat, whichever takes its rows. */
  gatewayId: string | null;
  /** A subagent's run, or a chat that was hidden in Hermes. It is neither listed nor searched. */
  isHidden: boolean;
}

const TITLE_LENGTH = 100;

const figure = z.number().nullable().catch(null);

const sessionRow = z.object({
  id: z.string(),
  root: z.string(),
  chatId: z.string().nullable().catch(null),
  source: z.string(),
  hasLedger: z.number(),
  title: z.string().nullable(),
  opening: z.string().nullable(),
  folder: z.string().nullable().catch(null),
  startedAt: z.number(),
  activeAt: z.number().nullable(),
  repliedAt: figure,
  readAt: figure,
  isSubagent: z.number(),
  isArchived: z.number(),
  isHidden: z.number(),
  model: z.string().nullable(),
  provider: z.string().nullable().catch(null),
  url: z.string().nullable().catch(null),
  inputTokens: figure,
  cachedTokens: figure,
  outputTokens: figure,
  reasoningTokens: figure,
  apiCalls: figure,
  toolCalls: figure,
});

type SessionRow = z.infer<typeof sessionRow>;

function setting(path: string): Sql {
  return sql`json_extract(${validJson(sql`s.model_config`)}, ${path})`;
}

/** The working folder of a row of `sessions` named `s`. ACP keeps it among the model's settings. */
export function folderOf({ sessions }: Schema): Sql {
  return sql`nullif(coalesce(${setting('$.cwd')}, ${optional(sessions, 's.cwd')}), '')`;
}

const RESET_REASONS = ['session_reset', 'session_switch', 'idle', 'daily', 'suspended', 'resume_pending_expired'];

/** A child that is neither a branch nor begun by a reset. Older releases mark neither, and only its parent tells. */
export function isSubagent(schema: Schema): Sql {
  const { sessions } = schema;
  const hasParentsKey = sql`${optional(sessions, 's.session_key')} = nullif(${optional(sessions, 'parent.session_key')}, '')`;
  return sql`${sourceOf(schema)} IN ('tool', 'subagent') OR ${setting('$._delegate_from')} IS NOT NULL OR (
    ${setting('$._branched_from')} IS NULL AND ${setting('$._reset_from')} IS NULL AND EXISTS (
      SELECT 1 FROM sessions parent WHERE parent.id = s.parent_session_id
        AND NOT (parent.end_reason IS 'branched' AND s.started_at >= coalesce(parent.ended_at, 0))
        AND (parent.end_reason IN ${anyOf(RESET_REASONS)} AND ${hasParentsKey}) IS NOT 1))`;
}

/** The chain of each of these sessions that exists, by the id of any session in it. */
export async function readChains(
  database: StateDatabase,
  sessionIds: string[],
  signal: AbortSignal,
  lane?: QueryLane,
): Promise<Map<string, Chain>> {
  if (sessionIds.length === 0) return new Map();
  const [rows] = await database.read((schema) => [sessionsOf(schema, anyOf(sessionIds))], signal, lane);
  const chains = new Map<string, Chain>();
  for (const sessions of Map.groupBy(parseRows(sessionRow, rows), ({ root }) => root).values()) {
    const [root, ...children] = sessions;
    if (!root) continue;
    const chain = toChain(root, children);
    for (const { id } of sessions) chains.set(id, chain);
  }
  return chains;
}

/** Planner hint: `CROSS JOIN` has sessions looked up from the chain, and not scanned. */
function sessionsOf(schema: Schema, sessionIds: Sql): Sql {
  const column = (name: string, otherwise?: string): Sql => optional(schema.sessions, name, otherwise);
  return sql`WITH RECURSIVE ${chainsOf(schema, sessionIds)}
    SELECT s.id, chain.root, ${sourceOf(schema)} AS source, ${Number(hasLedger(schema))} AS hasLedger,
      s.title, ${folderOf(schema)} AS folder, s.started_at AS startedAt,
      (SELECT max(timestamp) FROM messages WHERE session_id = s.id) AS activeAt,
      (SELECT timestamp FROM messages WHERE session_id = s.id AND role = 'assistant' AND tool_calls IS NULL
        ORDER BY timestamp DESC LIMIT 1) AS repliedAt, ${column('s.last_read_at')} AS readAt,
      CASE WHEN s.title IS NULL THEN (
        SELECT CASE WHEN ${HAS_ADDED_TEXT} THEN ${ABRIDGED_TEXT}
          ELSE substr(ltrim(${TEXT}, char(32, 9, 10, 13)), 1, ${TITLE_LENGTH * 2}) END
        FROM messages m
        WHERE m.session_id = s.id AND m.role = 'user' AND ${isShown(schema)} AND ${summaryForm(schema)} = 0
          AND ${kindOf(schema)} IS NULL AND NOT ${isOnlyNote(TEXT)}
        ORDER BY m.timestamp, m.id LIMIT 1) END AS opening,
      ${isSubagent(schema)} AS isSubagent, ${column('s.chat_id')} AS chatId,
      ${column('s.archived', '0')} IS 1 AS isArchived, ${column('s.hidden', '0')} IS 1 AS isHidden,
      s.model, coalesce(${setting('$.provider')}, ${column('s.billing_provider')}) AS provider,
      coalesce(${setting('$.base_url')}, ${column('s.billing_base_url')}) AS url,
      ${column('s.input_tokens')} AS inputTokens, ${column('s.output_tokens')} AS outputTokens,
      coalesce(${column('s.cache_read_tokens')}, 0) + coalesce(${column('s.cache_write_tokens')}, 0) AS cachedTokens,
      ${column('s.reasoning_tokens')} AS reasoningTokens, ${column('s.api_call_count')} AS apiCalls,
      ${column('s.tool_call_count')} AS toolCalls
    FROM chain CROSS JOIN sessions s ON s.id = chain.id
    ORDER BY s.id != chain.root, s.started_at, s.id`;
}

function toChain(root: SessionRow, children: SessionRow[]): Chain {
  const sessions = [root, ...children];
  const tip = children.at(-1) ?? root;
  const [active] = sessions
    .filter(({ activeAt }) => activeAt !== null)
    .sort((a, b) => Number(b.activeAt) - Number(a.activeAt) || (a.id < b.id ? 1 : -1));
  const opening = sessions.map((session) => readStoredPrompt(session.opening ?? '')?.text).find(Boolean) ?? '';
  const { provider, url, model } = active ?? tip;
  const repliedAt = Math.max(...sessions.map((session) => session.repliedAt ?? 0));
  return {
    chat: {
      sessionId: root.id,
      tipId: tip.id,
      title:
        sessions.findLast(({ title }) => title)?.title ??
        (Array.from(opening.replace(/\s+/g, ' ').slice(0, TITLE_LENGTH * 2))
          .slice(0, TITLE_LENGTH)
          .join('')
          .trim() ||
          'Untitled chat'),
      isTitled: sessions.some(({ title }) => title),
      source: root.source,
      canContinue: canContinue(root.source, root.hasLedger === 1),
      folder: sessions.find(({ folder }) => folder)?.folder ?? null,
      activeAt: Math.round((active?.activeAt ?? root.startedAt) * 1000),
      ...(repliedAt > (tip.readAt ?? 0) && { repliedAt: Math.round(repliedAt * 1000) }),
      isArchived: tip.isArchived === 1,
    },
    figures: figuresOf(sessions, active ?? tip),
    route: { provider, url, model },
    sessionIds: sessions.map(({ id }) => id),
    activeId: active?.id ?? null,
    gatewayId: sessions.find(({ id }) => id === tip.chatId)?.id ?? null,
    isHidden: root.isSubagent === 1 || tip.isHidden === 1,
  };
}

const COUNTED = ['inputTokens', 'cachedTokens', 'outputTokens', 'reasoningTokens', 'apiCalls', 'toolCalls'] as const;

function figuresOf(sessions: SessionRow[], { model, provider }: SessionRow): ChatFigures {
  const figures: ChatFigures = { ...(model && { model }), ...(provider && { provider }) };
  for (const name of COUNTED) {
    const total = sessions.reduce((sum, session) => sum + (session[name] ?? 0), 0);
    // Hermes stores 0 for what it did not count, but it always counts tool calls.
    if (total > 0 || name === 'toolCalls') figures[name] = total;
  }
  return figures;
}
