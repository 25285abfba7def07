import { z } from 'zod';
import { parseRows } from './database';
import type { ChatReader } from './layout';
import { CALL_ARGUMENTS, CALLS, isShown, reasoningOf, TEXT } from './message-sql';
import { sql, validJson, type Sql } from './sql';
import { contains } from './text-pattern';

/** The rows of one chat in which the text stands, oldest first. */
export async function findRows(reader: ChatReader, text: string, signal: AbortSignal): Promise<number[]> {
  // Arguments and results are JSON, in which quotes and letters beyond ASCII may be escaped.
  const inJson = (json: Sql): Sql =>
    sql`EXISTS (SELECT 1 FROM json_tree(${validJson(json)}) WHERE ${contains(sql`atom`, text)})`;
  const [rows] = await reader.read(
    ({ tables, isCurrent, inChat, position, schema }) => [
      sql`WITH RECURSIVE ${tables} SELECT m.id FROM messages m
        WHERE ${isCurrent} AND ${inChat} AND ${position} IS NOT NULL AND ${isShown(schema)} AND (
          ${contains(TEXT, text)} OR ${contains(reasoningOf(schema), text)}
          OR (m.role = 'tool' AND ${inJson(sql`m.content`)})
          OR (m.tool_calls IS NOT NULL AND EXISTS (SELECT 1 FROM ${CALLS} WHERE ${inJson(CALL_ARGUMENTS)})))
        ORDER BY ${position}`,
    ],
    signal,
    'scan',
  );
  return parseRows(z.object({ id: z.number() }), rows).map(({ id }) => id);
}
