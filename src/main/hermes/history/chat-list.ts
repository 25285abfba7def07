import { z } from 'zod';
import { FailureError } from '#shared/failure';
import type { ChatList, ChatListQuery, StoredChat } from '#shared/sessions';
import { parseJson } from '../json-text';
import { folderOf, readChains, type Chain } from './chats';
import { parseRows, type Schema, type StateDatabase } from './database';
import { AUTOMATED, sourceOf } from './sources';
import { anyOf, optional, sql, type Sql } from './sql';

/**
 * No index orders sessions by their newest message, and asking each takes time that grows with their number. So the
 * first page is looked for among the sessions that started last and those that wrote this many last rows, then more.
 */
const RECENT_ROWS = [4000, 32_000];

/** How many rows below those are looked at for a sign that a newer message lies there, beneath rewritten ones. */
const SAMPLES = 256;

const rankedSession = z.object({ id: z.string(), at: z.number() });

type Ranked = z.infer<typeof rankedSession>;

/** Which chats count as archived. */
export interface ArchiveRule {
  isArchived(chat: StoredChat): boolean;
  /** The chats that may be archived without Hermes's own flag. */
  sessionIds(): string[];
}

const HERMES_FLAG: ArchiveRule = { isArchived: (chat) => chat.isArchived === true, sessionIds: () => [] };

type Query = ChatListQuery & { archive: ArchiveRule };

export async function listChats(
  database: StateDatabase,
  asked: ChatListQuery,
  signal: AbortSignal,
  archive = HERMES_FLAG,
): Promise<ChatList> {
  const query = { ...asked, archive };
  const after = query.cursor === undefined ? undefined : parseCursor(query.cursor);
  // Some sessions are hidden or continue another, so more are ranked than are wanted.
  const count = query.limit + Math.ceil(query.limit / 2) + 1;

  for (const rows of after || isFiltered(query) || query.archived === 'only' ? [] : RECENT_ROWS) {
    const [ranks, below] = await database.read(
      (schema) => [ranking(schema, query, recentSessions(rows, count), count), newestBelow(rows)],
      signal,
    );
    const ranked = parseRows(rankedSession, ranks);
    const unseen = below?.[0]?.at;
    const certain = typeof unseen === 'number' ? ranked.filter(({ at }) => at > unseen) : ranked;
    const isAll = typeof unseen !== 'number' && ranked.length < count;
    if (!isAll && certain.length <= query.limit) continue;
    const found = await chatsAmong(database, certain, query, signal);
    if (isAll || found.length > query.limit) return toList(found, query.limit);
  }

  const found: Found[] = [];
  for (let from = after, size = count; ; size *= 2) {
    const isLater = from ? sql`(at, s.id) < (${from.at}, ${from.id})` : sql`1`;
    const [ranks] = await database.read((schema) => [ranking(schema, query, isLater, size)], signal, 'scan');
    const ranked = parseRows(rankedSession, ranks);
    found.push(...(await chatsAmong(database, ranked, query, signal)));
    if (found.length > query.limit || ranked.length < size) return toList(found, query.limit);
    from = ranked.at(-1);
  }
}

/** The working folders of chats, the most recently started in first. */
export async function listFolders(database: StateDatabase, signal: AbortSignal): Promise<string[]> {
  const [rows] = await database.read(
    (schema) => [
      sql`SELECT ${folderOf(schema)} AS folder FROM sessions s
        WHERE ${sourceOf(schema)} NOT IN ${anyOf([...AUTOMATED, 'tool', 'subagent'])} AND typeof(folder) = 'text'
          AND EXISTS (SELECT 1 FROM messages WHERE session_id = s.id)
        GROUP BY folder ORDER BY max(s.started_at) DESC`,
    ],
    signal,
    'scan',
  );
  return parseRows(z.object({ folder: z.string() }), rows).map(({ folder }) => folder);
}

/** The chats that are pinned in Hermes. A pin on any session of a chain counts. */
export async function listPinned(database: StateDatabase, signal: AbortSignal): Promise<StoredChat[]> {
  const [rows] = await database.read(
    ({ sessions }) => (sessions.has('pinned') ? [sql`SELECT id FROM sessions WHERE pinned = 1`] : []),
    signal,
  );
  const ids = parseRows(z.object({ id: z.string() }), rows).map(({ id }) => id);
  const chains = new Set((await readChains(database, ids, signal)).values());
  return [...chains].filter(({ isHidden, chat }) => !isHidden && !chat.isArchived).map(({ chat }) => chat);
}

function isListed({ isHidden, chat }: Chain, { archived, archive }: Query): boolean {
  return !isHidden && (archived === 'too' || archive.isArchived(chat) === (archived === 'only'));
}

function parseCursor(cursor: string): Ranked {
  const parsed = rankedSession.safeParse(parseJson(cursor));
  if (parsed.success) return parsed.data;
  throw new FailureError({ kind: 'invalid', cause: 'That is no place in the list of chats.', remedy: 'Reload it.' });
}

function isFiltered({ folder, sessionIds }: ChatListQuery): boolean {
  return folder !== undefined || sessionIds !== undefined;
}

function ranking(schema: Schema, query: Query, condition: Sql, count: number): Sql {
  // A continuation may lack its chain's folder, so children are judged later, with their chain.
  const inProject = sql`(${folderOf(schema)} = ${query.folder ?? null} OR s.id IN ${anyOf(query.sessionIds ?? [])}
    OR s.parent_session_id IS NOT NULL)`;
  const mayBeArchived = (): Sql => sql`(${optional(schema.sessions, 's.archived')} IS 1
    OR s.id IN ${anyOf(query.archive.sessionIds())} OR s.parent_session_id IS NOT NULL)`;
  return sql`SELECT s.id, (SELECT max(timestamp) FROM messages WHERE session_id = s.id) AS at FROM sessions s
    WHERE ${condition} AND ${query.automated ? sql`1` : sql`${sourceOf(schema)} NOT IN ${anyOf(AUTOMATED)}`}
      AND ${isFiltered(query) ? inProject : sql`1`}
      AND ${query.archived === 'only' ? mayBeArchived() : sql`1`} AND at IS NOT NULL
    ORDER BY at DESC, s.id DESC LIMIT ${count}`;
}

function recentSessions(rows: number, count: number): Sql {
  return sql`s.id IN (
    SELECT session_id FROM (SELECT session_id FROM messages ORDER BY id DESC LIMIT ${rows})
    UNION SELECT id FROM (SELECT id FROM sessions ORDER BY started_at DESC LIMIT ${count}))`;
}

/** Null where no row lies below the last `rows`. */
function newestBelow(rows: number): Sql {
  return sql`WITH RECURSIVE samples(id, taken) AS (
      SELECT (SELECT id FROM messages ORDER BY id DESC LIMIT 1 OFFSET ${rows}), 1
      UNION ALL
      SELECT (SELECT max(id) FROM messages WHERE id < samples.id - taken * taken / 16), taken + 1 FROM samples
      WHERE id IS NOT NULL AND taken < ${SAMPLES})
    SELECT max(timestamp) AS at FROM samples CROSS JOIN messages USING (id)`;
}

interface Found {
  chat: StoredChat;
  rank: Ranked;
}

async function chatsAmong(
  database: StateDatabase,
  ranked: Ranked[],
  query: Query,
  signal: AbortSignal,
): Promise<Found[]> {
  const ids = ranked.map(({ id }) => id);
  const chains = await readChains(database, ids, signal);
  const inProject = ({ chat, sessionIds }: Chain): boolean =>
    !isFiltered(query) || chat.folder === query.folder || sessionIds.some((id) => query.sessionIds?.includes(id));
  return ranked.flatMap((rank) => {
    const chain = chains.get(rank.id);
    return chain?.activeId === rank.id && isListed(chain, query) && inProject(chain)
      ? [{ chat: chain.chat, rank }]
      : [];
  });
}

function toList(found: Found[], limit: number): ChatList {
  return {
    chats: found.slice(0, limit).map(({ chat }) => chat),
    cursor: found.length > limit ? JSON.stringify(found[limit - 1]?.rank) : null,
  };
}
