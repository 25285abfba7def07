// Acts out `hermes cron`, on files of the same form. It has no gateway, so only `run` ever runs a job.

import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { nextRun, parseSchedule, type StoredSchedule } from './cron-schedule.ts';
import type { StateDb } from './state-db.ts';

interface StoredJob {
  id: string;
  name: string;
  prompt: string;
  workdir?: string;
  schedule: StoredSchedule;
  repeat: { times: number | null; completed: number };
  enabled: boolean;
  state: string;
  next_run_at: string | null;
  last_run_at?: string;
  last_status?: string;
  last_error?: string | null;
}

/** Long enough for the user to see that the job runs. */
const RUN_MS = 1500;

const TEXT = { type: 'string' } as const;
const OPTIONS = { name: TEXT, schedule: TEXT, prompt: TEXT, workdir: TEXT, repeat: TEXT };

type Flags = Partial<Record<keyof typeof OPTIONS, string>>;

export class Cron {
  readonly #folder: string;
  readonly #db: StateDb;

  constructor(home: string, db: StateDb) {
    this.#folder = join(home, 'cron');
    this.#db = db;
  }

  /** Gives what the command prints. */
  async command([action = '', ...args]: string[]): Promise<string> {
    const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
    const [first = '', prompt = ''] = positionals;
    try {
      if (action === 'status') return '✗ Gateway is not running';
      if (action === 'create') return `Created job: ${this.#create(first, prompt, values)}`;
      if (action === 'edit') return `Updated job: ${this.#change(first, (job) => edited(job, values)).id}`;
      if (action === 'pause')
        return `Paused job: ${this.#change(first, () => ({ enabled: false, state: 'paused' })).name}`;
      if (action === 'resume') return `Resumed job: ${this.#change(first, ({ schedule }) => scheduled(schedule)).name}`;
      if (action === 'remove') return `Removed job: ${this.#remove(first)}`;
      if (action === 'run') return `Triggered job: ${first}\n  Ran now: ${await this.#run(first)}.`;
      return 'This is a scripted stand-in for Hermes, and has no such command.';
    } catch (error) {
      return `Failed to ${action} job: ${error instanceof Error ? error.message : String(error)}`;
    }
  }

  #create(when: string, prompt: string, { name = prompt.slice(0, 50), workdir }: Flags): string {
    const schedule = parseSchedule(when);
    const repeat = { times: schedule.kind === 'once' ? 1 : null, completed: 0 };
    const id = randomBytes(6).toString('hex');
    this.#save([...this.#load(), { id, name, prompt, workdir, schedule, repeat, ...scheduled(schedule) }]);
    return id;
  }

  #remove(id: string): string {
    const { name } = this.#find(id);
    this.#save(this.#load().filter((job) => job.id !== id));
    rmSync(join(this.#folder, 'output', id), { recursive: true, force: true });
    return name;
  }

  async #run(id: string): Promise<string> {
    const { name, prompt } = this.#find(id);
    const stamp = (): string => new Date().toISOString().replace(/\D/g, '');
    const session = `cron_${id}_${stamp()}`;
    this.#db.create(session, process.cwd(), 'cron');
    this.#db.append(session, { role: 'user', content: prompt });
    await sleep(RUN_MS);
    const status = /#status(\d+)/.exec(prompt)?.[1];
    const error = status ? `HTTP ${status}: the scripted model refused.` : null;
    const reply = `You said: ${prompt}`;
    if (!error) {
      this.#db.append(session, { role: 'assistant', content: reply });
      this.#db.countModelCall(session, 0);
    }
    this.#db.end(session, 'cron_complete');
    const ending = error ? `Error\n\n${error}` : `Response\n\n${reply}`;
    const report = `# Cron Job: ${name}${error ? ' (FAILED)' : ''}\n\n## Prompt\n\n${prompt}\n\n## ${ending}\n`;
    mkdirSync(join(this.#folder, 'output', id), { recursive: true });
    writeFileSync(join(this.#folder, 'output', id, `${stamp()}.md`), report);
    this.#change(id, ({ repeat, schedule }) => ({
      last_run_at: new Date().toISOString(),
      last_status: error ? 'error' : 'ok',
      last_error: error,
      repeat: { ...repeat, completed: repeat.completed + 1 },
      next_run_at: nextRun(schedule),
      ...((schedule.kind === 'once' || repeat.completed + 1 === repeat.times) && {
        enabled: false,
        state: 'completed',
      }),
    }));
    return error ? 'failed' : 'succeeded';
  }

  #find(id: string): StoredJob {
    const job = this.#load().find((each) => each.id === id);
    if (!job) throw new Error(`There is no job '${id}'.`);
    return job;
  }

  #change(id: string, change: (job: StoredJob) => Partial<StoredJob>): StoredJob {
    const job = this.#find(id);
    const changed = { ...job, ...change(job) };
    this.#save(this.#load().map((each) => (each.id === id ? changed : each)));
    return changed;
  }

  #load(): StoredJob[] {
    const path = join(this.#folder, 'jobs.json');
    const file: { jobs: StoredJob[] } = existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : { jobs: [] };
    return file.jobs;
  }

  #save(jobs: StoredJob[]): void {
    const draft = join(this.#folder, `.jobs-${process.pid}`);
    mkdirSync(this.#folder, { recursive: true });
    writeFileSync(draft, JSON.stringify({ jobs }, null, 2));
    renameSync(draft, join(this.#folder, 'jobs.json'));
  }
}

function scheduled(schedule: StoredSchedule): Pick<StoredJob, 'enabled' | 'state' | 'next_run_at'> {
  return { enabled: true, state: 'scheduled', next_run_at: nextRun(schedule) };
}

function edited(job: StoredJob, { schedule: when, repeat, ...texts }: Flags): Partial<StoredJob> {
  const schedule = when === undefined ? undefined : parseSchedule(when);
  return {
    ...texts,
    ...(repeat && { repeat: { ...job.repeat, times: Number(repeat) || null } }),
    ...(schedule && { schedule, ...(job.state !== 'paused' && scheduled(schedule)) }),
  };
}
