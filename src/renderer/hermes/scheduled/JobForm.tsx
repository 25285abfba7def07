import { type ChangeEvent, type ComponentProps, type ReactNode, useId } from 'react';
import type { JobFields, Scheduler } from '#shared/jobs';
import { FailureCard } from '../../ui/FailureCard';
import { isComposing } from '../../ui/keys';
import { changeDraft, closeForm, type JobDraft, NEW_JOB, saveDraft, useJobs } from './job-store';
import { scheduleHint } from './job-words';

const EXAMPLES = [
  { name: 'Hourly', schedule: 'every 1h' },
  { name: 'Daily', schedule: '0 9 * * *' },
  { name: 'Weekdays', schedule: '0 9 * * 1-5' },
  { name: 'Weekly', schedule: '0 9 * * 1' },
  { name: 'Monthly', schedule: '0 9 1 * *' },
  { name: 'Once', schedule: '30m' },
];

interface Props {
  id: string;
  draft: JobDraft;
  zone: Scheduler['zone'];
  /** Whether the user has just opened it. One that was left open does not take the focus from the tabs. */
  takesFocus: boolean;
  onClosed: () => void;
}

export function JobForm({ id, draft, zone, takesFocus, onClosed }: Props): ReactNode {
  const hintId = useId();
  const isSaving = useJobs(({ underWay }) => underWay[id] === 'save');
  const failure = useJobs(({ failures }) => failures[id]);
  const title = id === NEW_JOB ? 'New job' : `Edit ${draft.before.name}`;
  const bind = (name: keyof JobFields): ComponentProps<'input'> & ComponentProps<'textarea'> => ({
    className: 'input',
    value: draft.fields[name],
    readOnly: isSaving,
    onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) =>
      changeDraft(id, { [name]: target.value }),
  });
  return (
    <form
      className="form job-form"
      aria-label={title}
      onKeyDown={(event) => {
        if (event.key !== 'Enter') return;
        if (isComposing(event.nativeEvent) && event.target instanceof HTMLInputElement) event.preventDefault();
      }}
      onSubmit={(event) => {
        event.preventDefault();
        void saveDraft(id, draft).then((isSaved) => isSaved && onClosed());
      }}
    >
      <h3>{title}</h3>
      <label className="field">
        Name
        <input {...bind('name')} autoFocus={takesFocus} placeholder="Optional" />
      </label>
      <div className="field">
        <label htmlFor={`${hintId}-prompt`}>Prompt</label>
        <textarea
          {...bind('prompt')}
          id={`${hintId}-prompt`}
          placeholder="What Hermes is to do. Each run is a new chat, and nobody is there to answer questions."
        />
      </div>
      <div className="field">
        <label className="field">
          Schedule
          <input {...bind('schedule')} aria-describedby={hintId} spellCheck={false} />
        </label>
        <p id={hintId} className="quiet job-hint">
          {scheduleHint(draft.fields.schedule)} Times are in Hermes's time zone{zone && `, ${zone.name}`}.
        </p>
        <div className="actions job-examples" role="group" aria-label="Examples">
          {EXAMPLES.map(({ name, schedule }) => (
            <button
              key={name}
              type="button"
              className="button"
              disabled={isSaving}
              onClick={() => changeDraft(id, { schedule })}
            >
              {name}
            </button>
          ))}
        </div>
      </div>
      <label className="field">
        Folder
        <input {...bind('folder')} spellCheck={false} placeholder="Optional: the full path of the folder to work in" />
      </label>
      {failure && <FailureCard failure={failure} />}
      <div className="actions ending">
        <button
          type="button"
          className="button"
          disabled={isSaving}
          onClick={() => {
            closeForm(id);
            onClosed();
          }}
        >
          Cancel
        </button>
        <button className="button primary" aria-busy={isSaving} ref={failure ? bringIntoView : undefined}>
          {id === NEW_JOB ? 'Create' : 'Save'}
          {isSaving && '…'}
        </button>
      </div>
    </form>
  );
}

/** A refusal is drawn above the button, and would otherwise be out of sight after Enter in a field. */
function bringIntoView(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}
