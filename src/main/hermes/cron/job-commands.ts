// Changes jobs with `hermes cron`, which scans prompts, takes the lock and tells the scheduler. A value follows `--`
// or is joined to its flag by `=`, so that one with a leading dash is not read as a flag.

import { FailureError } from '#shared/failure';
import type { Job, JobFields } from '#shared/jobs';
import { repeats } from '#shared/schedule';
import { runCli } from '../cli';
import type { Hermes } from '../hermes';
import { readJob } from './job-file';

/** A whole command line on Windows holds 32,767 characters. */
const MAX_CHARS = 30_000;

/** Hermes ends a run that has been idle for too long, so this is only for one that hangs. */
const MAX_RUN_MS = 24 * 3600_000;

const CREATED = /^Created job: (\S+)/m;

const FLAGS = [
  ['name', '--name'],
  ['schedule', '--schedule'],
  ['prompt', '--prompt'],
  ['folder', '--workdir'],
] as const;

/** Gives the new job's id. */
export async function createJob(hermes: Hermes, fields: JobFields, signal: AbortSignal): Promise<string> {
  checkFields(fields, true);
  const flags = flagsFor({ name: fields.name.trim() || undefined, folder: fields.folder.trim() || undefined });
  const args = ['cron', 'create', ...flags, '--', fields.schedule, fields.prompt];
  return CREATED.exec(await runCli(hermes, args, CREATED, 'create the job', signal))?.[1] ?? '';
}

export async function editJob(
  hermes: Hermes,
  id: string,
  changes: Partial<JobFields>,
  signal: AbortSignal,
): Promise<void> {
  const job = await readJob(hermes, id, signal);
  checkFields(changes, job.skills.length === 0 && job.script === null);
  const noLimit = changes.schedule !== undefined && outgrowsLimit(job, changes.schedule) ? ['--repeat=0'] : [];
  await runCli(
    hermes,
    ['cron', 'edit', ...flagsFor(changes), ...noLimit, '--', id],
    /^Updated job:/m,
    'save the job',
    signal,
  );
}

export async function actOnJob(
  hermes: Hermes,
  action: 'pause' | 'resume' | 'remove',
  id: string,
  signal: AbortSignal,
): Promise<void> {
  await runCli(hermes, ['cron', action, '--', id], /^(Paused|Resumed|Removed) job:/m, `${action} the job`, signal);
}

/** Resolves when the run has ended, well or not. Hermes says "Triggered" also of a job that it then does not run. */
export async function runJob(hermes: Hermes, id: string, signal: AbortSignal): Promise<void> {
  const options = { cwd: (await hermes.host.facts(signal)).home, lasting: true, timeoutMs: MAX_RUN_MS };
  await runCli(
    hermes,
    ['cron', 'run', '--', id],
    /^ +(Ran now:|It will run on the next)/m,
    'run the job',
    signal,
    options,
  );
}

function flagsFor(fields: Partial<JobFields>): string[] {
  return FLAGS.flatMap(([name, flag]) => (fields[name] === undefined ? [] : `${flag}=${fields[name]}`));
}

/**
 * Hermes keeps a job's limit of runs under a new schedule. One that is used up would then end the job again, and so
 * would the limit of one that it gives a one-time job.
 */
function outgrowsLimit({ runLimit, runsDone, schedule: before }: Job, schedule: string): boolean {
  if (runLimit === null) return false;
  return runsDone >= runLimit || (runLimit === 1 && !repeats(before) && repeats(schedule));
}

function checkFields(fields: Partial<JobFields>, needsPrompt: boolean): void {
  const all = Object.values(fields).join('');
  if (fields.schedule?.trim() === '') throw invalid('The job has no schedule.', 'Type one, or pick an example.');
  if (needsPrompt && fields.prompt?.trim() === '') throw invalid('The job has no prompt.', 'Say what Hermes is to do.');
  if (all.includes('\0')) throw invalid('The text has a NUL character, which Hermes cannot be given.', 'Take it out.');
  if (all.length > MAX_CHARS) {
    throw invalid(
      `The job has ${all.length.toLocaleString('en')} characters, and at most ${MAX_CHARS.toLocaleString('en')} fit.`,
      'Put the long part in a file or a skill, and name that in the prompt.',
    );
  }
}

function invalid(cause: string, remedy: string): FailureError {
  return new FailureError({ kind: 'invalid', cause, remedy });
}
