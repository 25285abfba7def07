import type { Workspace } from '#main/chat/workspace';
import { createJob, editJob } from '#main/hermes/cron/job-commands';
import { readRunResult } from '#main/hermes/cron/run-reports';
import { readScheduler } from '#main/hermes/cron/scheduler';
import { scheduledCalls, type ScheduledPushes } from '#shared/ipc/scheduled';
import type { PageChannel } from '../page-channel';

interface Parts {
  page: PageChannel;
  workspace: Pick<Workspace, 'context' | 'jobs'>;
  signal: AbortSignal;
}

export function serveScheduled({ page, workspace: { context, jobs }, signal }: Parts): void {
  const { hermes } = context;
  jobs.runEnded.add(() => page.pusher<ScheduledPushes>()('scheduled.runEnded', null));
  page.serve(scheduledCalls, {
    'scheduled.jobs': () => jobs.list(),
    'scheduled.scheduler': () => readScheduler(hermes, signal),
    'scheduled.result': ({ id, endedAt }) => readRunResult(hermes, id, endedAt, signal),
    'scheduled.create': (fields) => createJob(hermes, fields, signal),
    'scheduled.edit': ({ id, changes }) => editJob(hermes, id, changes, signal),
    'scheduled.pause': (id) => jobs.act('pause', id),
    'scheduled.resume': (id) => jobs.act('resume', id),
    'scheduled.remove': (id) => jobs.act('remove', id),
    'scheduled.run': (id) => jobs.run(id),
  });
}
