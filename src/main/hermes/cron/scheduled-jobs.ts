import { type Failure, FailureError, isFailure, toFailure } from '#shared/failure';
import type { Job, ListedJob } from '#shared/jobs';
import { Listeners } from '#shared/listeners';
import type { Hermes } from '../hermes';
import { readJobSessions } from '../history/job-runs';
import { openState } from '../history/open-state';
import { actOnJob, runJob } from './job-commands';
import { readJob, readJobs } from './job-file';
import { readLastReport } from './run-reports';

/** Hermes's jobs, with what only we know: the runs that the user asked for here, which outlast the dialog. */
export class ScheduledJobs {
  readonly runEnded = new Listeners();
  readonly #running = new Map<string, { job: Job; since: number; isRemoved?: boolean }>();
  readonly #failures = new Map<string, Failure>();
  /** Before 0.20 Hermes drops a job after its last run, and the user who asked for that run would never see it end. */
  readonly #gone = new Map<string, Job>();

  /** The signal ends the runs. */
  constructor(
    private readonly hermes: Hermes,
    private readonly signal: AbortSignal,
  ) {}

  get runningNames(): string[] {
    return [...this.#running.values()].map(({ job }) => job.name);
  }

  async list(): Promise<ListedJob[]> {
    const stored = await readJobs(this.hermes, this.signal);
    const running = [...this.#running.values()].flatMap(({ job, isRemoved }) => (isRemoved ? [] : job));
    const dropped = [...running, ...this.#gone.values()].filter(({ id }) => !stored.some((job) => job.id === id));
    const jobs = [...stored, ...dropped];
    const ids = jobs.map(({ id }) => id);
    // Jobs can be managed without state.db. What is wrong with it shows where a last run's chat would.
    const sessions = await readJobSessions(await openState(this.hermes), ids, this.signal).catch((error: unknown) => {
      if (isFailure(error, 'database')) return [];
      throw error;
    });
    return jobs.map((job) => {
      const newest = sessions.find(({ jobId }) => jobId === job.id);
      const isOpen = newest?.isOpen && newest.startedAt > (job.lastRun?.at ?? 0);
      return {
        ...job,
        runningSince: this.#running.get(job.id)?.since ?? null,
        runFailure: this.#failures.get(job.id) ?? null,
        openRun: isOpen ? { sessionId: newest.sessionId, startedAt: newest.startedAt } : null,
      };
    });
  }

  /** Resolves once the run has begun. */
  async run(id: string): Promise<void> {
    const job = await readJob(this.hermes, id, this.signal);
    if (this.#running.has(id)) return;
    // Hermes refuses these too, but 0.18 then says that the job is running already.
    if (job.state === 'paused') throw refusal('Hermes does not run a paused job.', 'Resume it first.');
    if (job.state === 'finished') throw refusal('This job has had its last run.', 'Give it a new schedule first.');
    this.#failures.delete(id);
    this.#running.set(id, { job, since: Date.now() });
    void this.#runToEnd(job);
  }

  async act(action: 'pause' | 'resume' | 'remove', id: string): Promise<void> {
    this.#failures.delete(id);
    if (action === 'remove' && this.#gone.delete(id)) return;
    await actOnJob(this.hermes, action, id, this.signal);
    const run = this.#running.get(id);
    if (run && action === 'remove') run.isRemoved = true;
  }

  async #runToEnd(job: Job): Promise<void> {
    try {
      await runJob(this.hermes, job.id, this.signal);
      const isKept = (await readJobs(this.hermes, this.signal)).some(({ id }) => id === job.id);
      if (!isKept && !this.#running.get(job.id)?.isRemoved) this.#gone.set(job.id, await this.#asGone(job));
    } catch (error) {
      this.#failures.set(job.id, toFailure(error));
    }
    this.#running.delete(job.id);
    this.runEnded.emit();
  }

  /** Only the report tells how it went: the CLI says "failed" of every job that it no longer finds. */
  async #asGone(job: Job): Promise<Job> {
    const report = await readLastReport(this.hermes, job.id, this.signal);
    const lastRun = report && { at: report.at, succeeded: report.succeeded, error: null, deliveryError: null };
    return { ...job, state: 'gone', nextRunAt: null, runsDone: job.runsDone + 1, lastRun };
  }
}

function refusal(cause: string, remedy: string): FailureError {
  return new FailureError({ kind: 'refused', cause, remedy });
}
