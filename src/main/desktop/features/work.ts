import type { Workspace } from '#main/chat/workspace';
import { workCalls } from '#shared/ipc/work';
import type { PageChannel } from '../page-channel';

interface Parts {
  page: PageChannel;
  workspace: Pick<Workspace, 'open'>;
}

export function serveWork({ page, workspace }: Parts): void {
  page.serve(workCalls, {
    'work.end': ({ chatId, ...job }) => workspace.open(chatId).work.end(job),
    'work.output': ({ chatId, id }) => workspace.open(chatId).work.outputOf(id),
  });
}
