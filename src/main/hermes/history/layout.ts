// Row ids do not give the order of a compacted chat: some rows are copies, and a load gives the first session of a chain
// the newest ids. A layout gives each row a position to sort and page by, as an SQL expression of its id alone.
//
//   id  session             content       position
//   11  child               the summary   11 + RUN_SPAN
//   12  child               reply: Uno    none: a copy of 22
//   13  child               user: Two     13 + RUN_SPAN
//   14  child               reply: Dos    14 + RUN_SPAN
//   21  first, once loaded  user: One     21
//   22  first, once loaded  reply: Uno    22
//
// The chat reads 21, 22, 11, 13, 14. Where it was never compacted, a row's position is its id.

import { z } from 'zod';
import type { QueryLane, Row } from '../../host/host';
import { TODO_NOTE } from '../notes';
import { beganWithReset, chainsOf } from './chain-sql';
import { type OutlineRow, type Segment } from './copies';
import { parseRows, type Schema, type StateDatabase } from './database';
import { arrangeRows } from './identities';
import { IS_STRUCTURED, isMarkedSummary, isShown, summaryForm } from './message-sql';
import { anyOf, optional, Sql, sql } from './sql';
import { FailureError } from '#shared/failure';

/** What a statement about one chat is built from. Each speaks of a row of `messages` named `m`. */
export interface ChatSql {
  schema: Schema;
  /** Tables for the statement's `WITH RECURSIVE`. */
  tables: Sql;
  /**
   * False if the layout is out of date, and the statement's rows will be dropped. Test it once: SQLite compiles a table
   * of a `WITH` anew wherever it is named, and refuses a statement that comes to 1,000 tables.
   */
  isCurrent: Sql;
  /** The row is in one of the chat's sessions. An index alone decides this. */
  inChat: Sql;
  /** A number that orders the chat's rows, null for a copy. An index alone gives it. */
  position: Sql;
  /** The row is a copy, shown only for the summary that was merged into it. */
  isSummaryOnly: Sql;
  original(row: number): number;
}

interface Layout {
  /** Changes whenever the rest must be worked out again. Empty for a chat that was never compacted. */
  signature: string;
  position: Sql;
  summariesOnly: number[];
  originals: Map<number, number>;
}

const UNCOMPACTED: Layout = { signature: '', position: sql`m.id`, summariesOnly: [], originals: new Map() };

/**
 * Added to positions each time the ids step back. Larger than any row id, and small enough that positions stay exact as
 * JavaScript numbers.
 */
const RUN_SPAN = 2 ** 36;

/** Each further pass needs Hermes to rewrite the chat between two reads. */
const MAX_PASSES = 5;

/** Reads the rows of one chat, each once and in order, whatever compactions did to it. */
export class ChatReader {
  private layout = UNCOMPACTED;

  constructor(
    readonly database: StateDatabase,
    private readonly sessionId: string,
  ) {}

  /** One round trip, and one more whenever a compacted chat was rewritten or is first read. */
  async read(build: (chat: ChatSql) => Sql[], signal: AbortSignal, lane?: QueryLane): Promise<Row[][]> {
    for (let pass = 0; pass < MAX_PASSES; pass++) {
      const { signature, position, summariesOnly, originals } = this.layout;
      const [current, outline, ...rows] = await this.database.read(
        (schema) => {
          const tables = chainsOf(schema, sql`(${this.sessionId})`);
          const currentSignature = signatureOf(schema);
          return [
            sql`WITH RECURSIVE ${tables} SELECT ${currentSignature} AS signature`,
            sql`WITH RECURSIVE ${tables} ${outlineOf(schema, sql`${currentSignature} NOT IN ('', ${signature})`)}`,
            ...build({
              schema,
              tables: sql`${tables}, members(id) AS (SELECT id FROM chain)`,
              isCurrent: sql`${currentSignature} = ${signature}`,
              inChat: sql`m.session_id IN members`,
              position,
              isSummaryOnly: summariesOnly.length > 0 ? sql`m.id IN ${anyOf(summariesOnly)}` : sql`0`,
              original: (row) => originals.get(row) ?? row,
            }),
          ];
        },
        signal,
        lane,
      );
      const found = String(current?.[0]?.signature ?? signature);
      if (found === signature) return rows;
      this.layout = found === '' ? UNCOMPACTED : buildLayout(found, outline);
    }
    throw new FailureError({
      kind: 'database',
      cause: 'Hermes kept rewriting this chat while it was being read.',
      remedy: 'Try again.',
    });
  }
}

/** Counts and ids that change when Hermes compacts or rewrites the chat. Empty where it has no copies. */
function signatureOf({ messages }: Schema): Sql {
  const active = optional(messages, 'm.active', '1');
  const ofSession = sql`FROM messages m WHERE m.session_id = chain.id`;
  // Planner hint: the test of the flags is word for word that of Hermes's index of `display_order`.
  const moved = messages.has('display_order')
    ? sql`coalesce(group_concat((SELECT '/' || sum(m.display_order) ${ofSession}
        AND (m.active = 1 OR m.compacted = 1) AND m.display_order != m.id)), '')`
    : sql`''`;
  // Planner hint: an aggregate is worked out whichever branch it stands in, so it first rules out a lone session.
  return sql`(SELECT CASE
    WHEN count(*) > 1 AND max((SELECT end_reason = 'compression' FROM sessions WHERE id = chain.id)) THEN group_concat(
      CASE WHEN chain.id != chain.root
        OR EXISTS (SELECT 1 FROM sessions WHERE parent_session_id = chain.id AND source != 'subagent')
      THEN (SELECT count(*) || ':' || coalesce(max(m.id), 0) || ':' || total(${active}) ${ofSession}) END)
    ELSE coalesce(group_concat(CASE
      WHEN EXISTS (SELECT 1 ${ofSession} AND ${active} = 0 AND ${optional(messages, 'm.compacted', '0')} = 1)
      THEN (SELECT count(*) ${ofSession} AND ${active} = 0) || ':'
        || (SELECT coalesce(min(m.id), 0) ${ofSession} AND ${active} = 1) END), '')
    END || ${moved} FROM chain)`;
}

/** From 0.20 a compaction appends the list of tasks to its copy of the last prompt. */
const WITHOUT_TODO_NOTE = sql`CASE WHEN m.role = 'user'
  THEN substr(m.content, 1, instr(m.content || ${`\n\n${TODO_NOTE}`}, ${`\n\n${TODO_NOTE}`}) - 1) ELSE m.content END`;

/**
 * A few bytes that are equal for a row and its copies: the role, then the end of a call's id or the length and samples
 * of the text. A compaction shortens the results and arguments that it copies and drops images, but keeps those ids.
 * Planner hint: `LIMIT 1` has the text trimmed once, and not once for each use.
 */
const FINGERPRINT = sql`substr(m.role, 1, 1) || CASE
  WHEN m.role = 'tool' THEN hex(substr(m.tool_call_id, -4))
  WHEN m.tool_calls IS NOT NULL THEN 'c' || hex(substr(
    CASE WHEN json_valid(m.tool_calls) THEN json_extract(m.tool_calls, '$[0].id') END, -4))
  WHEN ${IS_STRUCTURED} THEN 's'
  ELSE (SELECT coalesce(length(words), 0) || hex(substr(words, 1, 2)) || hex(substr(words, length(words) / 2, 2))
      || hex(substr(words, -3))
    FROM (SELECT CAST(trim(${WITHOUT_TODO_NOTE}, char(32, 9, 10, 13)) AS BLOB) AS words LIMIT 1)) END`;

/** The end of a row's entry in the outline, where Hermes has any of these columns. */
function identityOf(schema: Schema): Sql {
  const { messages } = schema;
  if (!['_compressed_summary', 'display_order', 'message_uid'].some((name) => messages.has(name))) return sql`''`;
  return sql`' ' || ${isMarkedSummary(schema)} || ' ' || coalesce(${optional(messages, 'm.display_order')}, '')
    || ' ' || hex(${optional(messages, 'm.message_uid')})`;
}

/**
 * Each row's id, summary form, fingerprint and identity, in one value for each segment. `lateFrom` is the first row
 * written after the chain's first child. Planner hints: `LIMIT -1` has `isNeeded` decided before any message is read, and
 * `CROSS JOIN` keeps the sessions as the outer loop.
 */
function outlineOf(schema: Schema, isNeeded: Sql): Sql {
  return sql`,
    first_child(first_row, ended) AS (
      SELECT min(m.id), max(m.timestamp) FROM messages m
      WHERE m.session_id IN (SELECT id FROM chain WHERE id != root) GROUP BY m.session_id ORDER BY 1 LIMIT 1)
    SELECT chain.id AS session, chain.id = chain.root AS inRoot,
      EXISTS (SELECT 1 FROM sessions s WHERE s.id = chain.id AND ${beganWithReset('s')}) AS isReset,
      min(CASE WHEN m.id > (SELECT first_row FROM first_child) AND m.timestamp > (SELECT ended FROM first_child)
        THEN m.id END) AS lateFrom,
      group_concat(m.id || ' ' || ${summaryForm(schema)} || ' ' || ${FINGERPRINT} || ${identityOf(schema)}) AS outline
    FROM (SELECT * FROM chain WHERE ${isNeeded} LIMIT -1) AS chain CROSS JOIN messages m ON m.session_id = chain.id
    WHERE ${isShown(schema)}
    GROUP BY chain.id, ${optional(schema.messages, 'm.active')} IS 0`;
}

const outlineRow = z.object({
  inRoot: z.number(),
  session: z.string(),
  isReset: z.number(),
  lateFrom: z.number().nullable(),
  outline: z.string(),
});

const SUMMARY_FORMS = ['none', 'alone', 'merged'] as const;

function buildLayout(signature: string, outline: Row[] | undefined): Layout {
  const early: Segment[] = [];
  const late: Segment[] = [];
  for (const segment of parseRows(outlineRow, outline)) {
    const rows = segment.outline.split(',').map((entry): OutlineRow => {
      const [id, form, fingerprint = '', marked, order, uid = ''] = entry.split(' ');
      return {
        id: Number(id),
        fingerprint,
        summary: SUMMARY_FORMS[Number(form)] ?? 'none',
        isMarked: marked === '1',
        order: order ? Number(order) : null,
        uid,
      };
    });
    rows.sort((a, b) => a.id - b.id);
    // A load gives the first session of a chain the newest ids, and ACP goes on writing to it. Only what it gained
    // after its child belongs behind that child. Up to 0.16 a load also resets the times, so that all of it seems new.
    const seemsNew = segment.lateFrom === rows[0]?.id && rows.every((row) => row.summary === 'none');
    const lateFrom = segment.inRoot ? (seemsNew ? Infinity : (segment.lateFrom ?? Infinity)) : 0;
    const origin = { session: segment.session, inRoot: segment.inRoot === 1, isReset: segment.isReset === 1 };
    early.push({ ...origin, rows: rows.filter((row) => row.id < lateFrom) });
    late.push({ ...origin, rows: rows.filter((row) => row.id >= lateFrom) });
  }
  const segments = [early, late].flatMap((group) =>
    group.filter(({ rows }) => rows.length > 0).sort((a, b) => (a.rows[0]?.id ?? 0) - (b.rows[0]?.id ?? 0)),
  );

  const { shown, originals } = arrangeRows(segments);
  const ids = segments.flatMap(({ rows }) => rows.map((row) => row.id)).sort((a, b) => a - b);
  return {
    signature,
    position: new Sql(`(m.id + ${offsetOf(idRanges(ids, shown))})`),
    summariesOnly: shown.filter((id) => originals.has(id)),
    originals,
  };
}

/** From the id `from` on, a row's position is its id plus `offset`. Copies have none. */
interface IdRange {
  from: number;
  offset: number | null;
}

function idRanges(ids: number[], shown: number[]): IdRange[] {
  const offsets = new Map<number, number>();
  let offset = 0;
  shown.forEach((id, index) => {
    if (id < (shown[index - 1] ?? 0)) offset += RUN_SPAN;
    offsets.set(id, offset);
  });
  const all = ids.map((id) => ({ from: id, offset: offsets.get(id) ?? null }));
  all.push({ from: (ids.at(-1) ?? 0) + 1, offset });
  return all.filter((range, index) => range.offset !== all[index - 1]?.offset);
}

/** A binary search, written out as SQL, since it runs for every row and each compaction adds ranges. */
function offsetOf(all: IdRange[]): string {
  if (all.length === 1) return String(all[0]?.offset ?? 'NULL');
  const half = all.length >> 1;
  return `CASE WHEN m.id < ${all[half]?.from} THEN ${offsetOf(all.slice(0, half))} ELSE ${offsetOf(all.slice(half))} END`;
}
