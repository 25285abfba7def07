import { z } from 'zod';
import { parseRows, type StateDatabase } from './database';
import { sql } from './sql';

const runRow = z.object({ jobId: z.string(), sessionId: z.string(), startedAt: z.number(), isOpen: z.number() });

/** The session in which a scheduled job ran. */
export interface JobSession {
  jobId: string;
  sessionId: string;
  /** In milliseconds. */
  startedAt: number;
  /** Its run goes on, or was cut off. */
  isOpen: boolean;
}

/**
 * The two newest sessions of each job, newest first: one may belong to a run that has not ended. Hermes names a run's
 * session `cron_JOB_DATE_TIME`. The range of ids is a planner hint, as `LIKE` would use no index.
 */
export async function readJobSessions(
  database: StateDatabase,
  jobIds: string[],
  signal: AbortSignal,
): Promise<JobSession[]> {
  const statement = sql`
    SELECT job.value AS jobId, s.id AS sessionId, s.started_at * 1000 AS startedAt, s.ended_at IS NULL AS isOpen
    FROM json_each(${JSON.stringify(jobIds)}) job CROSS JOIN sessions s ON s.id IN (
      SELECT id FROM sessions WHERE id > 'cron_' || job.value || '_0' AND id < 'cron_' || job.value || '_:'
      ORDER BY started_at DESC LIMIT 2)
    ORDER BY s.started_at DESC`;
  const [rows] = await database.read(() => [statement], signal);
  return parseRows(runRow, rows).map((row) => ({ ...row, isOpen: row.isOpen === 1 }));
}
