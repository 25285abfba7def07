// Hermes saves a report of each run as `cron/output/JOB/DATE_TIME.md`: a heading, the prompt, and the answer or error.

import { pathsOf } from '#main/host/paths';
import { isFailure } from '#shared/failure';
import type { RunResult } from '#shared/jobs';
import type { Hermes } from '../hermes';
import { readJobSessions } from '../history/job-runs';
import { openState } from '../history/open-state';

const MAX_BYTES = 2_000_000;

export interface RunReport {
  at: number;
  succeeded: boolean;
  output: string;
  /** When the report before it was saved, or 0. */
  previousAt: number;
}

export async function readLastReport(hermes: Hermes, jobId: string, signal: AbortSignal): Promise<RunReport | null> {
  const { host } = hermes;
  // Hermes saves nothing for an id that is not a plain name.
  if (!/^[\w-]+$/.test(jobId)) return null;
  const folder = await hermes.pathInHome(`cron/output/${jobId}`, signal);
  const entries = await host.list(folder, signal).catch((error: unknown) => {
    if (isFailure(error, 'not-found')) return [];
    throw error;
  });
  const paths = pathsOf(await host.facts(signal));
  const names = entries.map(({ name }) => name).filter((name) => name.endsWith('.md'));
  const newest = names
    .sort()
    .reverse()
    .slice(0, 2)
    .map((name) => paths.join(folder, name));
  const [file, previous] = await host.stat(newest, signal);
  if (!file) return null;
  const text = new TextDecoder().decode(await host.readFile(file.realPath, MAX_BYTES, signal)).replaceAll('\r\n', '\n');
  const answer = text.split('\n## Response\n').slice(1).at(-1);
  const succeeded = !/^# .*\(FAILED\)\n|^(.*\n){1,6}\*\*Status:\*\* (BLOCKED|.*failed)/.test(text);
  const output = ((succeeded && answer) || text).trim();
  return {
    at: file.modifiedMs,
    succeeded,
    output: file.size > MAX_BYTES ? `${output}\n[The rest is in ${file.realPath}.]` : output,
    previousAt: previous?.modifiedMs ?? 0,
  };
}

/** Of the run that ended at that time. One that failed before it had a chat is not given an earlier run's. */
export async function readRunResult(
  hermes: Hermes,
  jobId: string,
  endedAt: number,
  signal: AbortSignal,
): Promise<RunResult> {
  const database = await openState(hermes);
  const [report, sessions] = await Promise.all([
    readLastReport(hermes, jobId, signal),
    readJobSessions(database, [jobId], signal),
  ]);
  const session = sessions.find(({ startedAt }) => startedAt <= endedAt && startedAt > (report?.previousAt ?? 0));
  return { sessionId: session?.sessionId ?? null, output: report?.output || null };
}
