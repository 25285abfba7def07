import { z } from 'zod';
import type { ListedJob, RunResult, Scheduler } from '../jobs';
import { call } from './call';

const id = z.string().min(1).max(300);

export const jobFields = z.object({ name: z.string(), schedule: z.string(), prompt: z.string(), folder: z.string() });

export const scheduledCalls = {
  'scheduled.jobs': call(z.void()).returns<ListedJob[]>(),
  'scheduled.scheduler': call(z.void()).returns<Scheduler>(),
  'scheduled.result': call(z.object({ id, endedAt: z.number() })).returns<RunResult>(),
  'scheduled.create': call(jobFields).returns<string>(),
  'scheduled.edit': call(z.object({ id, changes: jobFields.partial() })),
  'scheduled.pause': call(id),
  'scheduled.resume': call(id),
  'scheduled.remove': call(id),
  /** Answers once the run has begun. */
  'scheduled.run': call(id),
};

export interface ScheduledPushes {
  'scheduled.runEnded': null;
}
