// It lives outside the page, so that what was typed, and a change under way, outlast the dialog.

import { create } from 'zustand';
import { type Failure, toFailure } from '#shared/failure';
import type { scheduledCalls, ScheduledPushes } from '#shared/ipc/scheduled';
import { changedFields, type Job, type JobFields, type ListedJob } from '#shared/jobs';
import { caller, subscriber } from '../../bridge';
import { attempt } from '../../ui/toast-store';
import { callUnsaved } from '../unsaved-calls';

export const callScheduled = caller<typeof scheduledCalls>();

/** Stands for a job's id until Hermes has given it one. */
export const NEW_JOB = '';

export type Action = 'save' | 'run' | 'pause' | 'resume' | 'remove';

export interface JobDraft {
  /** The job as it was when the form opened. */
  before: JobFields;
  fields: JobFields;
}

type ById<Value> = Partial<Record<string, Value>>;

interface State {
  jobs: ListedJob[] | null;
  listFailure: Failure | null;
  /** When the jobs were last read. */
  readAt: number;
  drafts: ById<JobDraft>;
  underWay: ById<Action>;
  failures: ById<Failure>;
  /** The last thing that was done, for a screen reader. */
  news: string;
}

const BLANK: JobFields = { name: '', schedule: '', prompt: '', folder: '' };

const DONE: Record<Action, string> = {
  save: 'Saved',
  run: 'Started',
  pause: 'Paused',
  resume: 'Resumed',
  remove: 'Removed',
};

export const useJobs = create<State>(() => ({
  jobs: null,
  listFailure: null,
  readAt: 0,
  drafts: {},
  underWay: {},
  failures: {},
  news: '',
}));

attempt(
  callUnsaved('unsaved.jobs', undefined).then((kept) => {
    // Only now, since saving sooner would overwrite what was kept.
    useJobs.subscribe(({ drafts }, before) => {
      if (drafts !== before.drafts) attempt(callUnsaved('unsaved.keepJobs', drafts));
    });
    useJobs.setState(({ drafts }) => ({ drafts: { ...kept, ...drafts } }));
  }),
);

let [lastAsked, lastAnswered] = [0, 0];

/** An answer that a later one has overtaken is dropped. */
export async function refreshJobs(): Promise<void> {
  const round = ++lastAsked;
  const change = await callScheduled('scheduled.jobs', undefined).then(
    (jobs) => ({ jobs, listFailure: null, readAt: Date.now() }),
    (error: unknown) => ({ listFailure: toFailure(error) }),
  );
  if (round < lastAnswered) return;
  lastAnswered = round;
  useJobs.setState(change);
}

subscriber<ScheduledPushes>()('scheduled.runEnded', () => void refreshJobs());

function put<Part extends 'drafts' | 'underWay' | 'failures'>(
  part: Part,
  id: string,
  value: State[Part][string],
): void {
  useJobs.setState((state) => ({ [part]: { ...state[part], [id]: value } }));
}

export function openForm(job?: Job): void {
  const id = job?.id ?? NEW_JOB;
  if (useJobs.getState().drafts[id]) return;
  const before = job ? { name: job.name, schedule: job.schedule, prompt: job.prompt, folder: job.folder } : BLANK;
  put('failures', id, undefined);
  put('drafts', id, { before, fields: before });
}

export function changeDraft(id: string, change: Partial<JobFields>): void {
  const draft = useJobs.getState().drafts[id];
  if (draft) put('drafts', id, { ...draft, fields: { ...draft.fields, ...change } });
}

export function closeForm(id: string): void {
  put('drafts', id, undefined);
  put('failures', id, undefined);
}

/** Whether it was saved. */
export async function saveDraft(id: string, { before, fields }: JobDraft): Promise<boolean> {
  const changes = changedFields(before, fields);
  const isSaved = await perform(id, 'save', fields.name, async () => {
    if (id === NEW_JOB) await callScheduled('scheduled.create', fields);
    else if (Object.keys(changes).length > 0) await callScheduled('scheduled.edit', { id, changes });
  });
  if (isSaved) closeForm(id);
  return isSaved;
}

/** Whether it was done. */
export function act({ id, name }: Job, action: Exclude<Action, 'save'>): Promise<boolean> {
  return perform(id, action, name, () => callScheduled(`scheduled.${action}`, id));
}

async function perform(id: string, action: Action, name: string, work: () => Promise<void>): Promise<boolean> {
  if (useJobs.getState().underWay[id]) return false;
  put('underWay', id, action);
  put('failures', id, undefined);
  const failure = await work().then(() => undefined, toFailure);
  await refreshJobs();
  put('underWay', id, undefined);
  put('failures', id, failure);
  if (!failure) useJobs.setState({ news: `${DONE[action]} ${name || 'the job'}` });
  return !failure;
}
