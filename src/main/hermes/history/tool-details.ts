import { z } from 'zod';
import { FailureError, isFailure, toFailure } from '#shared/failure';
import { type ResultRef, type ToolCall, toolCalls } from '#shared/transcript/model';
import { diffsToShow } from '../call-diffs';
import { indented, parseJson } from '../json-text';
import { outcomeOf } from '../steps/outcome';
import { CUT_ARGUMENTS, describeCall, unwrapCall } from '../tool-call';
import { readResult, readResultEnds, type StoredResult, type ToolResult } from '../tool-result';
import { decodeContent, markCut, TEXT_LIMIT_BYTES } from './content';
import { parseRows, textBytes, type StateDatabase } from './database';
import { CALL_ARGUMENTS, CALL_ID, CALL_NAME, CALLS, GUIDANCE, TEXT } from './message-sql';
import type { StoredTurn, ToolStep } from './pages';
import { anyOf, byteLength, sql, validJson, type Sql } from './sql';

/** The newest steps are read first, and few at once. Each batch has its turns merged and sent again, so the rest are larger. */
const FIRST_BATCH_STEPS = 25;
const BATCH_STEPS = 200;

/** A batch ends early once its rows come to this, which a slow link has to carry in the worst case. */
const BATCH_BYTES = 2 * 1024 * 1024;

/** A larger step is read by itself, after the others. */
const OVERSIZED_BYTES = 256 * 1024;

/** Of longer arguments, only the start of each value is read. */
const ARGUMENTS_LIMIT = 64 * 1024;
const VALUE_LIMIT = 4096;

/** Enough of each end of a result to tell how the call went. */
const END_BYTES = 1024;

/**
 * Rows that Hermes writes together have about the same time: the results of calls that ran side by side, and before
 * 0.18 all the rows of a turn. So a shorter gap than this says nothing of how long a call took.
 */
const MIN_DURATION_MS = 100;

const callRow = z.object({
  row: z.number(),
  at: z.number(),
  callId: z.coerce.string().nullable(),
  name: z.coerce.string().nullable(),
  args: z.coerce.string().nullable(),
  isCut: z.number().nullable(),
});

const resultRow = z.object({ row: z.number(), at: z.number(), head: textBytes, tail: textBytes, bytes: z.number() });

type ResultRow = z.infer<typeof resultRow>;

interface Pending extends ToolStep {
  owner: StoredTurn;
}

export async function* readToolDetails(
  database: StateDatabase,
  turns: StoredTurn[],
  signal: AbortSignal,
): AsyncIterable<StoredTurn[]> {
  const steps = turns.flatMap(pendingSteps).reverse();
  const batches = [
    ...inBatches(steps.filter((step) => step.bytes <= OVERSIZED_BYTES)),
    ...steps.filter((step) => step.bytes > OVERSIZED_BYTES).map((step) => [step]),
  ];
  const filled = new Map<StoredTurn, StoredTurn>();
  const errors: unknown[] = [];

  // The loop also reaches the batches that are added while it runs.
  for (const batch of batches) {
    let calls: Map<Pending, ToolCall[]>;
    try {
      calls = await readSteps(database, batch, signal);
    } catch (error) {
      if (signal.aborted || isFailure(error, 'connection')) throw error;
      if (batch.length === 1) errors.push(error);
      else batches.push(...batch.map((step) => [step]));
      continue;
    }
    if (calls.size < batch.length) errors.push(rewritten());
    const byOwner = Map.groupBy(calls, ([{ owner }]) => owner);
    for (const [owner, read] of byOwner) {
      const described = read.flatMap(([, ofStep]) => ofStep);
      filled.set(owner, withCalls(filled.get(owner) ?? owner, described));
    }
    if (byOwner.size > 0) yield [...byOwner.keys()].flatMap((owner) => filled.get(owner) ?? []);
  }
  if (errors.length > 0) throw new FailureError(toFailure(errors[0]));
}

function inBatches(steps: Pending[]): Pending[][] {
  const batches: Pending[][] = [];
  let bytes = 0;
  for (const step of steps) {
    const last = batches.at(-1);
    bytes += step.bytes;
    if (last && last.length < (batches.length === 1 ? FIRST_BATCH_STEPS : BATCH_STEPS) && bytes <= BATCH_BYTES) {
      last.push(step);
    } else {
      batches.push([step]);
      bytes = step.bytes;
    }
  }
  return batches;
}

function rewritten(): FailureError {
  return new FailureError({
    kind: 'not-found',
    cause: 'Hermes rewrote this chat while its tool calls were being read.',
    remedy: 'Try again.',
  });
}

function pendingSteps(owner: StoredTurn): Pending[] {
  const loading = new Set(toolCalls(owner.turn).flatMap(({ id, status }) => (status === 'loading' ? id : [])));
  const steps = (owner.steps ?? []).filter(({ partIds }) => partIds.some((id) => loading.has(id)));
  return steps.map((step) => ({ ...step, owner }));
}

/** Puts each of these calls in the place of the one that has its id. */
export function withCalls(stored: StoredTurn, calls: ToolCall[]): StoredTurn {
  const byId = new Map(calls.map((call) => [call.id, call]));
  const parts = stored.turn.parts.map((part) => (part.type === 'tool' && byId.get(part.id)) || part);
  return { ...stored, turn: { ...stored.turn, parts } };
}

/** A step whose row is gone is left out. */
async function readSteps(
  database: StateDatabase,
  steps: Pending[],
  signal: AbortSignal,
): Promise<Map<Pending, ToolCall[]>> {
  const resultRows = steps.flatMap((step) => step.results.map(({ row }) => row));
  const [calls, results] = await database.read(
    () => [callsIn(steps.map(({ row }) => row)), resultsIn(resultRows, END_BYTES * 3, END_BYTES)],
    signal,
    steps.some((step) => step.bytes > OVERSIZED_BYTES) ? 'scan' : 'page',
  );
  const callsByRow = Map.groupBy(parseRows(callRow, calls), ({ row }) => row);
  const resultsByRow = new Map(parseRows(resultRow, results).map((result) => [result.row, result]));

  const read = new Map<Pending, ToolCall[]>();
  for (const step of steps) {
    const unclaimed = [...step.results];
    const described = callsByRow.get(step.row)?.map((call, index) => {
      const at = unclaimed.findIndex(({ callId }) => !call.callId || !callId || callId === call.callId);
      const [ref] = at < 0 ? [] : unclaimed.splice(at, 1);
      const result = ref && resultsByRow.get(ref.row);
      const toolCall = toToolCall(step.partIds[index] ?? '', call, ref, result);
      if (!result) return toolCall;
      const previous = step.results.findLast(({ row }) => row < result.row);
      const startedAt = (previous && resultsByRow.get(previous.row)?.at) ?? call.at;
      const durationMs = Math.round((result.at - startedAt) * 1000);
      return durationMs < MIN_DURATION_MS ? toolCall : { ...toolCall, durationMs };
    });
    if (described) read.set(step, described);
  }
  return read;
}

function toToolCall(id: string, call: z.infer<typeof callRow>, ref?: ResultRef, row?: ResultRow): ToolCall {
  const parsed = parseJson(call.args ?? '{}');
  const { name, args: given } = unwrapCall(call.name ?? 'unknown', parsed);
  const { kind, title, diffs: proposed } = describeCall(name, given);
  const result = row && readEnds(row);
  const outcome = row && result && outcomeOf(name, result, `${row.head}\n${row.tail}`);
  const args = parsed === undefined ? (call.args ?? '') : indented(parsed);
  const diffs = result?.diffs ? diffsToShow(result.diffs, proposed) : call.isCut ? undefined : proposed;
  return {
    type: 'tool',
    id,
    kind,
    title,
    name,
    args: call.isCut ? `${args}${CUT_ARGUMENTS}each value is shown up to ${VALUE_LIMIT} characters.]` : args,
    status: result ? (result.status ?? 'done') : 'unreported',
    ...(result?.exitCode !== undefined && { exitCode: result.exitCode }),
    ...(outcome && { outcome }),
    ...(diffs && { diffs }),
    ...(result && ref && { result: ref }),
  };
}

function callsIn(rows: number[]): Sql {
  return sql`SELECT row, at, callId, name, length(args) > ${ARGUMENTS_LIMIT} AS isCut,
      CASE WHEN length(args) <= ${ARGUMENTS_LIMIT} THEN args
        WHEN NOT json_valid(args) OR json_type(args) != 'object' THEN substr(args, 1, ${VALUE_LIMIT})
        ELSE (SELECT json_group_object(key, substr(value, 1, ${VALUE_LIMIT})) FROM json_each(${validJson(sql`args`)}))
      END AS args
    FROM (
      SELECT m.id AS row, m.timestamp AS at, ${CALL_ID} AS callId, ${CALL_NAME} AS name, ${CALL_ARGUMENTS} AS args
      FROM messages m, ${CALLS} WHERE m.id IN ${anyOf(rows)} ORDER BY m.id, call.key LIMIT -1)`;
}

/** Each result whole if it is within `wholeBytes`; else `headBytes` of its start, and its end. */
function resultsIn(rows: number[], wholeBytes: number, headBytes: number): Sql {
  return sql`SELECT row, at, bytes,
      substr(text, 1, CASE WHEN bytes > ${wholeBytes} THEN ${headBytes} ELSE bytes END) AS head,
      CASE WHEN bytes > ${wholeBytes} THEN substr(text, -${END_BYTES} - steered) END AS tail
    FROM (
      SELECT m.id AS row, m.timestamp AS at, CAST(${TEXT} AS BLOB) AS text,
        ${byteLength(TEXT)} AS bytes, ${byteLength(GUIDANCE)} AS steered
      FROM messages m WHERE m.id IN ${anyOf(rows)} AND m.role = 'tool' LIMIT -1)`;
}

function readEnds({ head, tail }: ResultRow): ToolResult {
  if (tail === '') return readResult(decodeContent(head).text);
  // A part of a diff would pass for the whole change.
  const { diffs: _partial, ...result } = readResultEnds(head, tail);
  return result;
}

export async function readStoredResult(
  database: StateDatabase,
  ref: ResultRef,
  signal: AbortSignal,
): Promise<StoredResult | 'rewritten'> {
  const [rows] = await database.read(
    () => [resultsIn([ref.row], TEXT_LIMIT_BYTES, TEXT_LIMIT_BYTES)],
    signal,
    ref.bytes > OVERSIZED_BYTES ? 'scan' : 'page',
  );
  const [row] = parseRows(resultRow, rows);
  if (!row) return 'rewritten';
  const result = readEnds(row);
  if (row.tail === '') return { ...result, raw: decodeContent(row.head).text };
  return { ...result, output: markCut(result.output, row.bytes), raw: markCut(row.head, row.bytes) };
}
