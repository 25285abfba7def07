import type { Workspace } from '#main/chat/workspace';
import type { Store } from '#main/store/store';
import { jobDraftsSchema, memoryEditsSchema, unsavedCalls } from '#shared/ipc/unsaved';
import type { PageChannel } from '../page-channel';

interface Parts {
  page: PageChannel;
  workspace: Pick<Workspace, 'server' | 'context'>;
  store: Pick<Store, 'kept'>;
}

/** Keeps the Hermes dialog's unsaved words for each server and profile, so that they outlast the window. */
export function serveUnsaved({ page, workspace: { server, context }, store }: Parts): void {
  const place = `${server.id}:${context.hermes.profile ?? ''}`;
  const memory = store.kept(`unsaved-memory:${place}`, memoryEditsSchema, []);
  const jobs = store.kept(`unsaved-jobs:${place}`, jobDraftsSchema, {});
  page.serve(unsavedCalls, {
    'unsaved.memory': () => memory.get(),
    'unsaved.keepMemory': (edits) => memory.set(edits),
    'unsaved.jobs': () => jobs.get(),
    'unsaved.keepJobs': (drafts) => jobs.set(drafts),
  });
}
