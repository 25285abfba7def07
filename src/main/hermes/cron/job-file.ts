// Reads `cron/jobs.json`. Only Hermes writes it, under a lock of its own.

import { z } from 'zod';
import { FailureError, isFailure } from '#shared/failure';
import type { Job } from '#shared/jobs';
import type { Hermes } from '../hermes';
import { parseJson } from '../json-text';

const MAX_BYTES = 16_000_000;

const text = z.string().nullable().catch(null);
const time = z.string().transform(Date.parse).pipe(z.number()).nullable().catch(null);
const names = z.union([z.array(z.string()), z.string().transform((list) => list.split(','))]).catch([]);

const storedJob = z.object({
  id: z.string(),
  name: text,
  prompt: text,
  workdir: text,
  schedule: z
    .object({ expr: text, run_at: text, minutes: z.number().nullable().catch(null) })
    .nullable()
    .catch(null),
  schedule_display: text,
  repeat: z
    .object({ times: z.number().positive().nullable().catch(null), completed: z.number().catch(0) })
    .catch({ times: null, completed: 0 }),
  enabled: z.boolean().catch(true),
  state: text,
  next_run_at: time,
  last_run_at: time,
  last_status: text,
  last_error: text,
  last_delivery_error: text,
  deliver: names,
  skills: names,
  script: text,
  model: text,
});

type StoredJob = z.infer<typeof storedJob>;

const jobFile = z.union([
  z.object({ jobs: z.array(storedJob).default([]) }).transform(({ jobs }) => jobs),
  z.array(storedJob),
]);

export async function readJobs(hermes: Hermes, signal: AbortSignal): Promise<Job[]> {
  const path = await hermes.pathInHome('cron/jobs.json', signal);
  const bytes = await hermes.host.readFile(path, MAX_BYTES, signal).catch((error: unknown) => {
    if (isFailure(error, 'not-found')) return null;
    throw error;
  });
  if (!bytes) return [];
  const json = parseJson(new TextDecoder().decode(bytes));
  const jobs = jobFile.safeParse(json).data;
  if (jobs) return jobs.map(toJob);
  throw new FailureError({
    kind: 'invalid',
    cause: `${path} ${json === undefined ? 'is not valid JSON in UTF-8' : 'has no list of jobs as Hermes keeps them'}.`,
    remedy: 'Run `hermes cron list` in a terminal, which mends the file or says what is wrong with it.',
  });
}

export async function readJob(hermes: Hermes, id: string, signal: AbortSignal): Promise<Job> {
  const job = (await readJobs(hermes, signal)).find((each) => each.id === id);
  if (job) return job;
  throw new FailureError({ kind: 'not-found', cause: 'Hermes no longer has this job.', remedy: 'Create it again.' });
}

function toJob(job: StoredJob): Job {
  const state = stateOf(job);
  return {
    id: job.id,
    name: job.name?.trim() || job.prompt?.trim().slice(0, 50) || job.id,
    schedule: scheduleOf(job),
    prompt: job.prompt ?? '',
    folder: job.workdir ?? '',
    state,
    nextRunAt: state === 'scheduled' ? job.next_run_at : null,
    lastRun:
      job.last_run_at === null
        ? null
        : {
            at: job.last_run_at,
            succeeded: job.last_status === 'ok',
            error: job.last_error,
            deliveryError: job.last_delivery_error,
          },
    runsDone: job.repeat.completed,
    runLimit: job.repeat.times,
    sendsTo: job.deliver.filter((target) => target !== 'local'),
    skills: job.skills,
    script: job.script,
    model: job.model,
  };
}

/** The scheduler goes by `enabled`, whatever `state` says. */
function stateOf({ state, enabled }: StoredJob): Job['state'] {
  if (state === 'completed') return 'finished';
  if (!enabled) return 'paused';
  return state === 'error' ? 'broken' : 'scheduled';
}

/** Hermes's own wording, such as "once in 2h", is not one that it takes back. */
function scheduleOf({ schedule, schedule_display }: StoredJob): string {
  if (schedule?.minutes)
    return schedule.minutes % 60 ? `every ${schedule.minutes}m` : `every ${schedule.minutes / 60}h`;
  return schedule?.expr ?? schedule?.run_at?.replace(/\.\d+/, '') ?? schedule_display ?? '';
}
