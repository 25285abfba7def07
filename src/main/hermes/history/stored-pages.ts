import { IMAGES_LIMIT_BYTES, TEXT_LIMIT_BYTES } from './content';
import { parseRows } from './database';
import type { ChatReader, ChatSql } from './layout';
import {
  CALL_ID,
  CALLS,
  displayFact,
  FOLLOWS_BROKEN_REPLY,
  GUIDANCE,
  IS_STRUCTURED,
  isShown,
  kindOf,
  overwrittenNote,
  reasoningOf,
  STARTS_WITH_NOTE,
  summaryForm,
  TEXT,
} from './message-sql';
import type { ChatPages, Page, StoredTurn } from './pages';
import { anyOf, byteLength, firstBytes, sql, type Sql } from './sql';
import { readToolDetails } from './tool-details';
import { type MessageRow, messageRow, toTurns } from './turns';

/**
 * Positions in a chat, as SQL. The rows read are those from a prompt at or before `first` until before `end`. SQL
 * cannot tell a note from a note with a prompt joined to it, so it goes back past both, which may add whole turns.
 */
interface Span {
  first: Sql;
  /** Moves `first` back by this many rows. */
  skipped?: number;
  end: Sql;
  /** The rows that the span was measured from. If one is gone, so is its meaning. */
  anchors: number[];
  /** Rows within the span that are not read again. */
  known?: FinishedSteps;
}

/**
 * The rows of the chat's last turn from its first step until its newest. Hermes only appends to a turn's work, so a
 * turn that is read while it runs costs just its new rows each time.
 */
interface FinishedSteps {
  rows: MessageRow[];
  first: number;
  /** The row of the newest step, which follows them. */
  next: number;
  /** The layout that they were read in. A compaction makes another. */
  position: Sql;
}

const CHAT_END = sql`${Number.MAX_SAFE_INTEGER}`;

/** Prompts that agree this far count as occurrences of one, which keeps long ones out of the sort. */
const COMPARED_BYTES = 4096;

const ERROR_LENGTH = 4096;

export class StoredPages implements ChatPages {
  private finished: FinishedSteps | undefined;

  constructor(private readonly reader: ChatReader) {}

  async latest(messages: number, signal: AbortSignal): Promise<Page> {
    const page = await this.read(() => lastBefore(CHAT_END, messages, []), signal);
    return page === 'rewritten' ? { turns: [], hasEarlier: false } : page;
  }

  before({ row }: StoredTurn, messages: number, signal: AbortSignal): Promise<Page | 'rewritten'> {
    return this.read((chat) => lastBefore(positionOf(chat, row), messages, [row]), signal);
  }

  async from(stored: StoredTurn, signal: AbortSignal): Promise<StoredTurn[] | 'rewritten'> {
    const { row } = stored;
    const { finished } = this;
    const page = await this.read((chat) => {
      const known = finished?.position === chat.position ? finished : undefined;
      const anchors = known ? [row, known.first, known.next] : [row];
      return { first: positionOf(chat, row), end: CHAT_END, anchors, known };
    }, signal);
    if (page === 'rewritten') {
      this.finished = undefined;
      // The turn may have lost only its steps.
      return finished ? this.from(stored, signal) : page;
    }
    const asked = page.turns.findIndex((turn) => turn.row === row);
    // Hermes may give a row its kind after storing it, so that it no longer begins a turn.
    return asked < 0 ? 'rewritten' : page.turns.slice(asked);
  }

  toolDetails(turns: StoredTurn[], signal: AbortSignal): AsyncIterable<StoredTurn[]> {
    return readToolDetails(this.reader.database, turns, signal);
  }

  /** The key of the turn that shows a row. Null if the row is gone. */
  async locate(row: number, signal: AbortSignal): Promise<string | null> {
    const page = await this.read((chat) => {
      const original = chat.original(row);
      const first = positionOf(chat, original);
      return { first, end: sql`${first} + 1`, anchors: [original] };
    }, signal);
    return page === 'rewritten' ? null : (page.turns.at(-1)?.turn.id ?? null);
  }

  private async read(measure: (chat: ChatSql) => Span, signal: AbortSignal): Promise<Page | 'rewritten'> {
    let last: { span: Span; position: Sql } | undefined;
    const [checked, rows] = await this.reader.read((chat) => {
      const span = measure(chat);
      last = { span, position: chat.position };
      const anchored = span.anchors.reduce((all, row) => sql`${all} AND ${positionOf(chat, row)} IS NOT NULL`, sql`1`);
      return [sql`WITH RECURSIVE ${chat.tables} SELECT ${anchored} AS anchored`, rowsOf(chat, span)];
    }, signal);
    const [check] = checked ?? [];
    if (!check?.anchored) return 'rewritten';
    const messages = withKnown(parseRows(messageRow, rows), last?.span.known);
    const turns = toTurns(messages);
    if (last?.span.end === CHAT_END) this.finished = finishedSteps(turns.at(-1), messages, last.position);
    return { turns, hasEarlier: rows?.[0]?.hasEarlier === 1 };
  }
}

function lastBefore(end: Sql, messages: number, anchors: number[]): Span {
  return { first: sql`${end} - 1`, skipped: Math.max(0, messages - 1), end, anchors };
}

function finishedSteps(turn: StoredTurn | undefined, messages: MessageRow[], position: Sql): FinishedSteps | undefined {
  const [first, next] = [turn?.steps?.[0]?.row, turn?.steps?.at(-1)?.row];
  if (first === undefined || next === undefined || first === next) return undefined;
  const indexOf = (row: number): number => messages.findLastIndex(({ id }) => id === row);
  return { rows: messages.slice(indexOf(first), indexOf(next)), first, next, position };
}

function withKnown(read: MessageRow[], known: FinishedSteps | undefined): MessageRow[] {
  return known ? read.flatMap((row) => (row.id === known.next ? [...known.rows, row] : row)) : read;
}

/** Planner hint: the `+` has the row found by its id, and not through the index of sessions. */
function positionOf({ schema, inChat, position }: ChatSql, row: number): Sql {
  return sql`(SELECT ${position} FROM messages m WHERE m.id = ${row} AND +${inChat} AND ${isShown(schema)})`;
}

/**
 * The chat's rows from `first` backwards, less the `skipped` nearest. Planner hints: each `LIMIT -1` and `CROSS JOIN`
 * keeps a step its own, so that the ids are sorted from the index, once, and a `LIMIT` on the rest reads only the rows it
 * needs.
 */
function backFrom({ schema, inChat, position }: ChatSql, { first, skipped = 0 }: Span): Sql {
  return sql`(
    SELECT m.id, position FROM (
      SELECT m.id, ${position} AS position FROM messages m
      WHERE ${inChat} AND position <= ${first} ORDER BY position DESC LIMIT -1
    ) AS ordered CROSS JOIN messages m ON m.id = ordered.id
    WHERE ${isShown(schema)} LIMIT -1 OFFSET ${skipped}
  ) AS shown CROSS JOIN messages m ON m.id = shown.id`;
}

/**
 * The rows of a span, each user row with its occurrence: how many rows up to it have the same `wording`. Planner hints:
 * `LIMIT -1` keeps `page` a step of its own, though only where it is read with a `WHERE`, a join or an aggregate, and
 * `CROSS JOIN` reads whole rows only for the ids in it.
 */
function rowsOf(chat: ChatSql, span: Span): Sql {
  const { end, known } = span;
  const { schema, inChat, position, isSummaryOnly } = chat;
  const isUserMessage = sql`(m.role = 'user' AND ${isShown(schema)} AND ${summaryForm(schema)} != 1 AND NOT ${isSummaryOnly})`;
  const wording = firstBytes(sql`trim(coalesce(m.content, ''), char(32, 9, 10, 13))`, COMPARED_BYTES);
  const bytes = byteLength(sql`m.content`);
  const limit = sql`CASE WHEN ${IS_STRUCTURED} THEN ${IMAGES_LIMIT_BYTES} ELSE ${TEXT_LIMIT_BYTES} END`;
  const reasoning = reasoningOf(schema);
  const note = overwrittenNote(schema);
  const mayHaveNote = sql`(${kindOf(schema)} IS NOT NULL OR ${STARTS_WITH_NOTE} OR ${note} IS NOT NULL OR ${FOLLOWS_BROKEN_REPLY})`;
  const isNew = known
    ? sql`(${position} < ${positionOf(chat, known.first)} OR ${position} >= ${positionOf(chat, known.next)})`
    : sql`1`;
  // Known rows are passed over in the index, but for the user's, which count towards a later one's occurrence.
  const counted = known?.rows.flatMap(({ id, role }) => (role === 'user' ? id : [])) ?? [];
  return sql`WITH RECURSIVE ${chat.tables},
    page(id, position, wording) AS (
      SELECT m.id, ${position}, CASE WHEN ${isUserMessage} THEN coalesce(${wording}, x'') END FROM messages m
      WHERE ${chat.isCurrent} AND ${inChat} AND ${position} < ${end} AND ${position} >= coalesce((
        SELECT position FROM ${backFrom(chat, span)}
        WHERE ${isUserMessage} AND NOT ${mayHaveNote} LIMIT 1), 0)
        AND (${isNew} OR m.id IN ${anyOf(counted)})
      LIMIT -1),
    earlier(wording, count) AS (
      SELECT coalesce(${wording}, x''), count(*) FROM messages m
      WHERE ${inChat} AND ${position} < (SELECT min(position) FROM page) AND m.role = 'user'
        AND coalesce(${wording}, x'') IN (SELECT wording FROM page WHERE wording IS NOT NULL) AND ${isUserMessage}
      GROUP BY 1),
    numbered(id, position, occurrence) AS (
      SELECT id, position, CASE WHEN wording IS NOT NULL
        THEN coalesce(count, 0) + row_number() OVER (PARTITION BY wording ORDER BY position) END
      FROM page LEFT JOIN earlier USING (wording))
    SELECT m.id, m.role, CAST(m.timestamp AS REAL) AS at, occurrence,
      CASE WHEN m.role = 'tool' THEN ${GUIDANCE}
        WHEN ${note} IS NOT NULL THEN CAST(${note} AS BLOB)
        WHEN ${bytes} <= ${limit} THEN CAST(m.content AS BLOB)
        ELSE ${firstBytes(TEXT, TEXT_LIMIT_BYTES)} END AS content,
      ${bytes} AS bytes,
      m.role != 'tool' AND ${bytes} > ${limit} AS isCut,
      ${firstBytes(reasoning, TEXT_LIMIT_BYTES)} AS reasoning,
      ${byteLength(reasoning)} AS reasoningBytes,
      m.finish_reason AS finishReason,
      CASE WHEN m.tool_calls IS NULL THEN '[]' ELSE (
        SELECT json_group_array(${CALL_ID}) FROM ${CALLS} WHERE typeof(call.key) = 'integer') END AS calls,
      ${byteLength(sql`m.tool_calls`)} AS callBytes,
      m.tool_call_id AS callId,
      ${kindOf(schema)} AS kind,
      substr(${displayFact(schema, '$.error')}, 1, ${ERROR_LENGTH}) AS error,
      ${summaryForm(schema)} AS summaryForm,
      ${isSummaryOnly} AS isSummaryOnly,
      CASE WHEN row_number() OVER (ORDER BY position) = 1 THEN EXISTS (
        SELECT 1 FROM messages m WHERE ${inChat} AND ${position} < numbered.position AND ${isShown(schema)}) END AS hasEarlier
    FROM numbered CROSS JOIN messages m ON m.id = numbered.id
    WHERE ${isNew} AND ${isShown(schema)}
    ORDER BY position`;
}
