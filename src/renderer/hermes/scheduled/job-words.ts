import { counted } from '#shared/counted';
import type { Job, ListedJob, Scheduler } from '#shared/jobs';
import { describeSchedule, readSchedule, repeats } from '#shared/schedule';
import { formatMoment } from '../../ui/clock';

const STATES = {
  scheduled: { name: 'Active', tone: 'good' },
  paused: { name: 'Paused', tone: 'warn' },
  finished: { name: 'Finished', tone: undefined },
  gone: { name: 'Finished', tone: undefined },
  broken: { name: 'Stuck', tone: 'bad' },
};

export function stateOf(job: Job): { name: string; tone?: string } {
  return STATES[job.state];
}

/** The zone is named where a time of day would otherwise be taken for this computer's. */
export function scheduleLine({ schedule, runLimit, runsDone }: Job, zone: Scheduler['zone']): string {
  const isElsewhere = zone && zone.offsetMinutes !== -new Date().getTimezoneOffset();
  const where = isElsewhere && readSchedule(schedule)?.kind === 'cron' ? ` (${zone.name})` : '';
  const limit = runLimit !== null && repeats(schedule) ? `, ${runsDone} of ${counted(runLimit, 'run')} done` : '';
  return `${describeSchedule(schedule) ?? schedule}${where}${limit}`;
}

export function nextRunLine({ state, nextRunAt }: ListedJob, now: number): string {
  if (state === 'paused') return 'None while it is paused';
  if (state === 'finished') return 'None: it has had its last run';
  if (state === 'gone') return 'None: that was its last run, and Hermes has dropped it';
  if (nextRunAt === null) return 'Hermes could not work it out. Check the schedule';
  return nextRunAt < now ? `Due since ${formatMoment(nextRunAt)}` : formatMoment(nextRunAt);
}

/** What else the job was given, where it was given anything. */
export function extrasOf({ folder, sendsTo, skills, script, model }: Job): [name: string, value: string][] {
  const targets = sendsTo.map((target) => (target === 'origin' ? 'The chat that made it' : target));
  const all = {
    Folder: folder,
    'Sends to': targets.join(', '),
    Skills: skills.join(', '),
    Script: script,
    Model: model,
  };
  return Object.entries(all).flatMap(([name, value]) => (value ? [[name, value]] : []));
}

/** Says what the schedule that is being typed means. */
export function scheduleHint(text: string): string {
  const schedule = readSchedule(text);
  const words = describeSchedule(text);
  if (schedule?.kind === 'delay') return `${words}. To repeat it, write “every ${text.trim()}”.`;
  if (words) return `${words}.`;
  if (schedule) return 'A cron expression: minute, hour, day of the month, month, and weekday (0 is Sunday).';
  return 'An interval (every 2h), a cron expression (0 9 * * 1-5), a delay (30m), or a date and time (YYYY-MM-DD 14:00).';
}
