import { LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ListedJob, Scheduler } from '#shared/jobs';
import { formatMoment } from '../../ui/clock';
import { Elapsed } from '../../ui/Elapsed';
import { FailureCard } from '../../ui/FailureCard';
import { leaveForChat } from '../leave-for-chat';
import { useJobs } from './job-store';
import { extrasOf, nextRunLine, scheduleLine, stateOf } from './job-words';
import { JobActions, type JobActionsProps } from './JobActions';
import { LastRun } from './LastRun';

export function JobCard({ zone, ...actions }: JobActionsProps & { zone: Scheduler['zone'] }): ReactNode {
  const { job } = actions;
  const { id, name, prompt, lastRun, openRun, runningSince } = job;
  const failure = useJobs(({ failures }) => failures[id]) ?? job.runFailure;
  const readAt = useJobs((state) => state.readAt);
  return (
    <div className="job" role="group" aria-label={name}>
      <div className="job-head">
        <h3>{name}</h3>
        <JobState job={job} />
      </div>
      {prompt && (
        <p className="quiet job-prompt" title={prompt}>
          {prompt}
        </p>
      )}
      <dl className="job-facts">
        <Fact name="Schedule">{scheduleLine(job, zone)}</Fact>
        <Fact name="Next run">{nextRunLine(job, readAt)}</Fact>
        <Fact name="Last run">{lastRun ? <LastRun id={id} run={lastRun} /> : 'None yet'}</Fact>
        {openRun && (
          <Fact name="Latest start">
            <div className="job-run">
              {formatMoment(openRun.startedAt)}
              {runningSince === null && ' · Still running, or cut off'}
              <button className="link-button" onClick={() => leaveForChat(openRun.sessionId)}>
                Open unfinished chat
              </button>
            </div>
          </Fact>
        )}
        {extrasOf(job).map(([label, value]) => (
          <Fact key={label} name={label}>
            {value}
          </Fact>
        ))}
      </dl>
      {failure && <FailureCard failure={failure} />}
      <JobActions {...actions} />
    </div>
  );
}

function JobState({ job }: { job: ListedJob }): ReactNode {
  const { name, tone } = stateOf(job);
  const { runningSince } = job;
  return (
    <span className="check quiet job-state">
      {runningSince === null ? (
        <span className="dot" data-tone={tone} />
      ) : (
        <LoaderCircle size={14} className="spinner" />
      )}
      <span aria-live="polite">{runningSince === null ? name : 'Running'}</span>
      {runningSince !== null && <Elapsed since={runningSince} />}
    </span>
  );
}

function Fact({ name, children }: { name: string; children: ReactNode }): ReactNode {
  return (
    <div>
      <dt className="quiet">{name}</dt>
      <dd>{children}</dd>
    </div>
  );
}
