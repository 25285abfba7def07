// What a row of `messages`, always named `m`, means.

import { NO_PROMPT_NOTE, NOTE_STARTS, TODO_NOTE } from '../notes';
import { AFTER_STOP, EXPANSION_STARTS, SKILL_REQUEST } from '../stored-prompt';
import { GUIDANCE_MARKERS } from '../tool-result';
import type { Schema } from './database';
import { anyOf, joined, optional, sql, validJson, type Sql } from './sql';
import { FAILED_TURN, SWITCHES } from './typed-rows';

/** Only this much of the end of a result is searched for a steer. */
const GUIDANCE_BYTES = 32_768;

// For speed: a range test compares a few bytes, where GLOB and substr would first copy the whole text.
export const IS_STRUCTURED = sql`(m.content > '' AND m.content < char(1))`;

const IS_BRACKETED = sql`(m.content >= '[' AND m.content < char(92))`;

const STARTS_WITH_SUMMARY = sql`(m.content GLOB '[[]CONTEXT COMPACTION*' OR m.content GLOB '[[]CONTEXT SUMMARY]:*')`;

const SUMMARY_FORM_BY_TEXT = sql`CASE
  WHEN m.role = 'tool' OR m.content IS NULL OR NOT ${IS_BRACKETED} THEN 0
  WHEN m.content GLOB '[[]PRIOR CONTEXT*[[]END OF PRIOR CONTEXT*' THEN 2
  WHEN NOT ${STARTS_WITH_SUMMARY} THEN 0
  WHEN m.tool_calls IS NOT NULL OR m.content GLOB '*--- END OF CONTEXT SUMMARY*above ---??*' THEN 2
  ELSE 1 END`;

/** Whether a later Hermes has marked the row as holding a summary. */
export function isMarkedSummary({ messages }: Schema): Sql {
  return sql`(${optional(messages, 'm._compressed_summary')} IS 1)`;
}

/** 0 for an ordinary row, 1 for a summary, 2 for a summary that shares its row with a real message. */
export function summaryForm(schema: Schema): Sql {
  if (!schema.messages.has('_compressed_summary')) return SUMMARY_FORM_BY_TEXT;
  return sql`CASE WHEN m.role = 'tool' OR NOT ${isMarkedSummary(schema)} THEN ${SUMMARY_FORM_BY_TEXT}
    WHEN m.tool_calls IS NOT NULL OR ${TEXT} GLOB '[[]PRIOR CONTEXT*'
      OR ${TEXT} GLOB '*--- END OF CONTEXT SUMMARY*above ---??*' THEN 2
    ELSE 1 END`;
}

export function displayFact({ messages }: Schema, path: string): Sql {
  return sql`json_extract(${validJson(optional(messages, 'm.display_metadata'))}, ${path})`;
}

const BLANK_LINE = sql`char(10, 10)`;

/**
 * A note that a compaction adds to the rows that it copies. It is left out so that those match their originals, unless
 * it has a blank line, behind which a load may have joined a prompt.
 */
const IS_COMPACTION_NOTE = sql`(m.role = 'user' AND m.content IS NOT NULL
  AND (substr(m.content, 1, ${TODO_NOTE.length}) = ${TODO_NOTE}
    OR substr(m.content, 1, ${NO_PROMPT_NOTE.length}) = ${NO_PROMPT_NOTE})
  AND NOT instr(m.content, ${BLANK_LINE}))`;

/** Hermes hides its summaries, and we show them folded. A row that is for the model only repeats others. */
export function isShown(schema: Schema): Sql {
  const { messages } = schema;
  return sql`(m.role IN ('user', 'assistant', 'tool')
    AND (${optional(messages, 'm.active', '1')} IS NOT 0 OR ${optional(messages, 'm.compacted', '0')} = 1)
    AND (${optional(messages, 'm.display_kind')} IS NOT 'hidden' OR ${isMarkedSummary(schema)})
    AND ${displayFact(schema, '$.model_only')} IS NOT 1
    AND NOT ${IS_COMPACTION_NOTE})`;
}

/** The words of a row, without the images of structured content. */
export const TEXT = sql`CASE WHEN ${IS_STRUCTURED} THEN (
    SELECT group_concat(CASE WHEN type = 'object' THEN json_extract(value, '$.text') ELSE atom END, char(10))
    FROM json_each(${validJson(sql`CAST(substr(CAST(m.content AS BLOB), 7) AS TEXT)`)})
  ) ELSE m.content END`;

/** Whether the text, named `words`, meets the condition with any `start.value`. */
function withAny(text: Sql, starts: string[], condition: Sql): Sql {
  // Planner hint: LIMIT and CROSS JOIN have the text decoded once, and not once for each start.
  return sql`EXISTS (
    SELECT 1 FROM (SELECT ${text} AS words LIMIT 1) CROSS JOIN ${anyOf(starts)} AS start WHERE ${condition})`;
}

function startsWithAny(text: Sql, starts: string[]): Sql {
  return withAny(text, starts, sql`substr(words, 1, length(start.value)) = start.value`);
}

/** True of every row for which `readStoredPrompt` gives null, and of a note that has a prompt joined behind it. */
export const STARTS_WITH_NOTE = startsWithAny(TEXT, NOTE_STARTS);

/** What Hermes stores as the reply to a turn that failed. Some releases give it no kind. */
const FAILURE_NOTICES = [
  'Your request was not processed. Send it again if you still want me to carry it out.',
  'This turn did not complete. Some actions may already have run; verify their effects before resending.',
];

/** The `display_kind` of a row that is neither a prompt nor a reply, and null for any other. See typed-rows.ts. */
export function kindOf({ messages }: Schema): Sql {
  if (!messages.has('display_kind')) return sql`NULL`;
  return sql`CASE WHEN m.role = 'tool' OR m.display_kind IN ('', 'skill_invocation') THEN NULL
    WHEN m.display_kind IS NULL THEN
      CASE WHEN m.role = 'assistant' AND m.content IN ${anyOf(FAILURE_NOTICES)} THEN ${FAILED_TURN} END
    WHEN m.display_kind IN ${anyOf(SWITCHES)} AND instr(m.content, ']' || ${BLANK_LINE}) AND ${STARTS_WITH_NOTE} THEN NULL
    ELSE CAST(m.display_kind AS TEXT) END`;
}

/** A note with no room for a prompt behind it. */
export function isOnlyNote(text: Sql): Sql {
  return sql`(${startsWithAny(text, NOTE_STARTS)} AND NOT instr(${text}, ${BLANK_LINE}))`;
}

/**
 * When a turn fails just after a note, 0.19 and later store the turn's prompt again as the note's content, and the note as what
 * the model was sent. This gives that note, and null for any other row.
 */
export function overwrittenNote({ messages }: Schema): Sql {
  const sent = optional(messages, 'm.api_content');
  return sql`CASE WHEN m.role = 'user' AND ${sent} IS NOT NULL AND ${isOnlyNote(sent)} THEN ${sent} END`;
}

/** The row before it is a reply that broke off. A load numbers a session's rows without gaps. */
export const FOLLOWS_BROKEN_REPLY = sql`EXISTS (SELECT 1 FROM messages WHERE id = m.id - 1 AND finish_reason = 'length')`;

/** A user row that may hold more than the user's words, so that `readStoredPrompt` has to read it. */
export const HAS_ADDED_TEXT = sql`(m.role = 'user' AND ${withAny(
  TEXT,
  [...NOTE_STARTS, ...EXPANSION_STARTS, AFTER_STOP.trimStart()],
  sql`instr(${BLANK_LINE} || words, ${BLANK_LINE} || start.value)`,
)})`;

/** How many characters `ABRIDGED_TEXT` keeps of each end. */
const KEPT_END = 3000;

/**
 * A row's text for a list of many chats. A skill's text or a script's output can run to 100 KB, and the user's words
 * stand before or behind it, so such a row loses its middle.
 */
export const ABRIDGED_TEXT = sql`CASE WHEN length(${TEXT}) > ${2 * KEPT_END} AND ${startsWithAny(TEXT, EXPANSION_STARTS)}
  THEN substr(${TEXT}, 1, ${KEPT_END}) || ${BLANK_LINE}
    || substr(${TEXT}, coalesce(nullif(instr(${TEXT}, ${SKILL_REQUEST}), 0), ${-KEPT_END}), ${KEPT_END})
  ELSE ${TEXT} END`;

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
