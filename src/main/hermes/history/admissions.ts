// A gateway enters each prompt in a ledger before it runs it, from whichever surface it came.

import { z } from 'zod';
import { chainsOf } from './chain-sql';
import { parseRows, type Schema, type StateDatabase } from './database';
import { sql, validJson, type Sql } from './sql';

export interface Admission {
  id: string;
  /** `unknown` is a turn that was running when its gateway died. */
  status: 'queued' | 'started' | 'unknown' | 'terminal';
  /** Null until it is terminal, and for an outcome that we do not know. */
  outcome: 'done' | 'stopped' | 'failed' | null;
  /** Empty where it has no words, or they cannot be read. */
  text: string;
}

const NEWEST = 20;

/** `cancelled` was withdrawn before it ran. A lost turn that was discarded is `interrupted`. */
const OUTCOMES = new Map<unknown, Admission['outcome']>([
  ['completed', 'done'],
  ['interrupted', 'stopped'],
  ['cancelled', 'stopped'],
  ['failed', 'failed'],
  ['rejected', 'failed'],
]);

const admissionRow = z.object({
  id: z.string(),
  status: z.enum(['queued', 'started', 'unknown', 'terminal']),
  outcome: z.unknown().transform((outcome) => OUTCOMES.get(outcome) ?? null),
  text: z.string().catch(''),
});

export function hasLedger({ tables }: Schema): boolean {
  return tables.has('session_admissions');
}

/** A chat's newest admissions and all that are not over, oldest first. */
export async function readAdmissions(
  database: StateDatabase,
  sessionId: string,
  signal: AbortSignal,
): Promise<Admission[]> {
  const [rows] = await database.read((schema) => (hasLedger(schema) ? [admissionsOf(schema, sessionId)] : []), signal);
  return parseRows(admissionRow, rows);
}

/** The ledger's index alone picks the rows, so only their payloads are read. */
function admissionsOf(schema: Schema, sessionId: string): Sql {
  const ofChat = sql`SELECT seq FROM session_admissions WHERE target_session_id IN (SELECT id FROM chain)`;
  const payload = validJson(sql`payload_json`);
  return sql`WITH RECURSIVE ${chainsOf(schema, sql`(${sessionId})`)}
    SELECT admission_id AS id, status, outcome,
      CASE WHEN json_type(${payload}, '$.text') = 'text' THEN json_extract(payload_json, '$.text') END AS text
    FROM session_admissions
    WHERE seq IN (
      ${ofChat} AND status IN ('queued', 'started', 'unknown')
      UNION SELECT seq FROM (${ofChat} ORDER BY seq DESC LIMIT ${NEWEST}))
    ORDER BY seq`;
}
