// What a row of `messages`, always named `m`, means.

import { GUIDANCE_MARKERS } from '../tool-result';
import type { Schema } from './database';
import { joined, optional, sql, validJson, type Sql } from './sql';

/** Only this much of the end of a result is searched for a steer. */
const GUIDANCE_BYTES = 32_768;

// A range test compares a few bytes, where GLOB and substr would first copy the whole text.
export const IS_STRUCTURED = sql`(m.content > '' AND m.content < char(1))`;

const IS_BRACKETED = sql`(m.content >= '[' AND m.content < char(92))`;

const STARTS_WITH_SUMMARY = sql`(m.content GLOB '[[]CONTEXT COMPACTION*' OR m.content GLOB '[[]CONTEXT SUMMARY]:*')`;

/** 0 for an ordinary row, 1 for a summary, 2 for a summary that shares its row with a real message. */
export const SUMMARY_FORM = sql`CASE
  WHEN m.role = 'tool' OR m.content IS NULL OR NOT ${IS_BRACKETED} THEN 0
  WHEN m.content GLOB '[[]PRIOR CONTEXT*[[]END OF PRIOR CONTEXT*' THEN 2
  WHEN NOT ${STARTS_WITH_SUMMARY} THEN 0
  WHEN m.tool_calls IS NOT NULL OR m.content GLOB '*--- END OF CONTEXT SUMMARY*above ---??*' THEN 2
  ELSE 1 END`;

/** Hermes writes these to the model in the user's name after a compaction. */
const IS_SCAFFOLDING = sql`(m.role = 'user' AND m.content IS NOT NULL AND (
  m.content GLOB '[[]Your active task list was preserved across context compression]*'
  OR m.content GLOB 'Continue from the compressed conversation context above. This marker*'))`;

export function isShown({ messages }: Schema): Sql {
  return sql`(m.role IN ('user', 'assistant', 'tool')
    AND (${optional(messages, 'm.active', '1')} IS NOT 0 OR ${optional(messages, 'm.compacted', '0')} = 1)
    AND ${optional(messages, 'm.display_kind')} IS NOT 'hidden'
    AND NOT ${IS_SCAFFOLDING})`;
}

/** The words of a row, without the images of structured content. */
export const TEXT = sql`CASE WHEN ${IS_STRUCTURED} THEN (
    SELECT group_concat(CASE WHEN type = 'object' THEN json_extract(value, '$.text') ELSE atom END, char(10))
    FROM json_each(${validJson(sql`CAST(substr(CAST(m.content AS BLOB), 7) AS TEXT)`)})
  ) ELSE m.content END`;

export function reasoningOf({ messages }: Schema): Sql {
  return sql`coalesce(nullif(trim(${optional(messages, 'm.reasoning_content')}), ''), ${optional(messages, 'm.reasoning')})`;
}

/** One row named `call` for each of a message's tool calls. */
export const CALLS = sql`json_each(${validJson(sql`m.tool_calls`)}) AS call`;

function callField(...paths: string[]): Sql {
  const values = paths.map((path) => sql`json_extract(call.value, ${path})`);
  return sql`CASE WHEN call.type = 'object' THEN coalesce(${joined(values, ', ')}) END`;
}

export const CALL_ID = callField('$.id', '$.call_id');
export const CALL_NAME = callField('$.function.name', '$.name');
export const CALL_ARGUMENTS = callField('$.function.arguments', '$.arguments');

/** The end of a tool result from its first steer on, as bytes. */
export const GUIDANCE = sql`(
  SELECT CASE ${joined(
    GUIDANCE_MARKERS.map((marker) => {
      const at = sql`instr(tail, CAST(${marker} AS BLOB))`;
      return sql`WHEN ${at} THEN substr(tail, ${at})`;
    }),
    ' ',
  )} END
  FROM (SELECT substr(CAST(m.content AS BLOB), ${-GUIDANCE_BYTES}) AS tail))`;
