import type { Failure } from './failure';

/** What the user can edit of a scheduled job. */
export interface JobFields {
  name: string;
  /** In a form that Hermes takes. */
  schedule: string;
  prompt: string;
  /** Empty for none. */
  folder: string;
}

/** Times are epoch milliseconds. */
export interface Job extends JobFields {
  id: string;
  /** A `finished` job has had all its runs. One that is `gone` was also dropped by Hermes for that, as before 0.20. */
  state: 'scheduled' | 'paused' | 'finished' | 'gone' | 'broken';
  nextRunAt: number | null;
  lastRun: { at: number; succeeded: boolean; error: string | null; deliveryError: string | null } | null;
  runsDone: number;
  runLimit: number | null;
  /** Where its answers are sent. Empty where they are only saved. */
  sendsTo: string[];
  skills: string[];
  script: string | null;
  model: string | null;
}

export interface ListedJob extends Job {
  /** When the user had it run, while that run goes on. */
  runningSince: number | null;
  /** Why the last run that the user asked for did not take place. */
  runFailure: Failure | null;
  /** A run that began after the last one ended. It goes on, or was cut off. */
  openRun: { sessionId: string; startedAt: number } | null;
}

/** What a job's last run left behind. A script's run has no chat, nor has one that failed early. */
export interface RunResult {
  sessionId: string | null;
  output: string | null;
}

export interface Scheduler {
  /** A `stalled` gateway runs and has stopped looking for jobs. `elsewhere` is a service that needs no gateway. */
  state: 'running' | 'stopped' | 'stalled' | 'elsewhere';
  /** The one in which Hermes reads a schedule's times, where that is known. */
  zone: { name: string; offsetMinutes: number } | null;
  profile: string;
}

/** Only these are saved, so that what Hermes changed meanwhile stays, and a job's next run moves only with its schedule. */
export function changedFields(before: JobFields, after: JobFields): Partial<JobFields> {
  const names = (['name', 'schedule', 'prompt', 'folder'] as const).filter((name) => before[name] !== after[name]);
  return Object.fromEntries(names.map((name) => [name, after[name]]));
}
