import './ScheduledPage.css';
import { Plus } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { ListedJob, Scheduler } from '#shared/jobs';
import { FailureCard } from '../../ui/FailureCard';
import { useAnswer } from '../../ui/use-answer';
import { callScheduled, NEW_JOB, openForm, refreshJobs, useJobs } from './job-store';
import { JobCard } from './JobCard';
import { JobForm } from './JobForm';
import { schedulerLine, SchedulerNotice } from './SchedulerNotice';
import { takeLostFocus } from './take-lost-focus';
import { useRepeat } from './use-repeat';

/** The gateway, the CLI and chats all change jobs. Reading them is one small file and one query. */
const JOBS_EVERY_MS = 3000;

/** This one starts a Python. */
const SCHEDULER_EVERY_MS = 30_000;

export default function ScheduledPage(): ReactNode {
  const { jobs, listFailure, drafts, news } = useJobs();
  const scheduler = useAnswer('', () => callScheduled('scheduled.scheduler', undefined));
  const zone = scheduler.value?.zone ?? null;
  const newButton = useRef<HTMLButtonElement>(null);
  const [isFormFresh, setIsFormFresh] = useState(false);
  useEffect(() => void refreshJobs(), []);
  useRepeat(newButton, JOBS_EVERY_MS, () => void refreshJobs());
  useRepeat(newButton, SCHEDULER_EVERY_MS, () => scheduler.isStale || scheduler.retry());

  const focusNew = (): void => takeLostFocus(newButton);
  // The form of a job that was removed meanwhile stays too, with what was typed.
  const looseDrafts = Object.entries(drafts).flatMap(([id, draft]) =>
    draft && !jobs?.some((job) => job.id === id) ? { id, draft } : [],
  );
  return (
    <div className="page scheduled">
      <div className="page-bar">
        <p className="quiet">{schedulerLine(scheduler)}</p>
        <button
          className="button primary"
          ref={newButton}
          onClick={() => {
            setIsFormFresh(true);
            openForm();
          }}
        >
          <Plus size={14} />
          New job
        </button>
      </div>
      <SchedulerNotice answer={scheduler} />
      {listFailure && <FailureCard heading="Could not read the jobs" failure={listFailure} />}
      {looseDrafts.map(({ id, draft }) => (
        <div key={id} className="job-new">
          <JobForm id={id} draft={draft} zone={zone} takesFocus={isFormFresh && id === NEW_JOB} onClosed={focusNew} />
        </div>
      ))}
      {!jobs?.length && !listFailure && looseDrafts.length === 0 && (
        <p className="page-empty">
          {jobs ? 'No scheduled jobs yet. Create one here, or ask Hermes for one in a chat.' : 'Reading the jobs…'}
        </p>
      )}
      {jobs && jobs.length > 0 && (
        <ul className="page-list" aria-label="Jobs">
          {jobs.map((job) => (
            <JobRow key={job.id} job={job} zone={zone} onRemoved={focusNew} />
          ))}
        </ul>
      )}
      <p className="unseen" aria-live="polite">
        {news}
      </p>
    </div>
  );
}

interface RowProps {
  job: ListedJob;
  zone: Scheduler['zone'];
  onRemoved: () => void;
}

/** A job, or the form that edits it. */
function JobRow({ job, zone, onRemoved }: RowProps): ReactNode {
  const draft = useJobs(({ drafts }) => drafts[job.id]);
  const editButton = useRef<HTMLButtonElement>(null);
  const [isFormFresh, setIsFormFresh] = useState(false);
  const edit = (): void => {
    setIsFormFresh(true);
    openForm(job);
  };
  const focusEdit = (): void => takeLostFocus(editButton);
  return (
    <li>
      {draft ? (
        <JobForm id={job.id} draft={draft} zone={zone} takesFocus={isFormFresh} onClosed={focusEdit} />
      ) : (
        <JobCard job={job} zone={zone} editRef={editButton} onEdit={edit} onRemoved={onRemoved} />
      )}
    </li>
  );
}
