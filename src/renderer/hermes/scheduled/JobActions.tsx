import { type ReactNode, type Ref, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import type { ListedJob } from '#shared/jobs';
import { repeats } from '#shared/schedule';
import { act, type Action, useJobs } from './job-store';

export interface JobActionsProps {
  job: ListedJob;
  editRef: Ref<HTMLButtonElement>;
  onEdit: () => void;
  onRemoved: () => void;
}

/** A button that cannot act is only marked so: `disabled` would drop the focus that it has. */
export function JobActions({ job, editRef, onEdit, onRemoved }: JobActionsProps): ReactNode {
  const underWay = useJobs((state) => state.underWay[job.id]);
  const [isAsking, setIsAsking] = useState(false);
  const removeButton = useRef<HTMLButtonElement>(null);
  const label = (action: Action, words: string): string => (underWay === action ? `${words}…` : words);
  const remove = (): void => void act(job, 'remove').then((isDone) => isDone && onRemoved());
  const keep = (): void => {
    flushSync(() => setIsAsking(false));
    removeButton.current?.focus();
  };

  if (job.state === 'gone') {
    return (
      <div className="actions">
        <button className="button" onClick={remove}>
          Dismiss
        </button>
      </div>
    );
  }
  if (isAsking) {
    const question = 'Remove this job and its saved output? Its chats stay.';
    return (
      <div
        key="asking"
        className="actions warning"
        role="alertdialog"
        aria-label={question}
        onKeyDown={(event) => {
          if (event.key !== 'Escape') return;
          event.stopPropagation();
          keep();
        }}
      >
        <span className="job-question">{question}</span>
        <button className="button" autoFocus onClick={keep}>
          Cancel
        </button>
        <button className="button primary" aria-busy={underWay === 'remove'} onClick={remove}>
          {label('remove', 'Remove')}
        </button>
      </div>
    );
  }
  const toggle = job.state === 'paused' ? 'resume' : 'pause';
  const isBusy = underWay !== undefined;
  return (
    <div className="actions">
      {job.state !== 'finished' && (
        <>
          <button
            className="button"
            aria-disabled={isBusy || job.runningSince !== null}
            onClick={() => job.runningSince === null && void act(job, 'run')}
          >
            Run now
          </button>
          <button className="button" aria-disabled={isBusy} onClick={() => void act(job, toggle)}>
            {label(toggle, toggle === 'pause' ? 'Pause' : 'Resume')}
          </button>
        </>
      )}
      <button className="button" ref={editRef} onClick={onEdit}>
        Edit
      </button>
      <button className="button" ref={removeButton} onClick={() => setIsAsking(true)}>
        Remove
      </button>
      {job.state === 'scheduled' && !repeats(job.schedule) && (
        <span className="quiet job-hint">Run now takes the place of its one scheduled run.</span>
      )}
    </div>
  );
}
