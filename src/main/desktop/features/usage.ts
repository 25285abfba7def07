import { withOwnTitles } from '#main/chat/chat-details';
import type { Workspace } from '#main/chat/workspace';
import { openState } from '#main/hermes/history/open-state';
import { readUsage } from '#main/hermes/history/usage';
import { usageCalls } from '#shared/ipc/usage';
import type { PageChannel } from '../page-channel';

interface Parts {
  page: PageChannel;
  workspace: Pick<Workspace, 'context'>;
  signal: AbortSignal;
}

export function serveUsage({ page, workspace, signal }: Parts): void {
  const { hermes, index } = workspace.context;
  page.serve(usageCalls, {
    'usage.report': async (dayStarts) => {
      const report = await readUsage(await openState(hermes), dayStarts, signal);
      const costliest = report.costliest.flatMap((row) =>
        withOwnTitles([row.chat], index).map((chat) => ({ ...row, chat })),
      );
      return { ...report, costliest };
    },
  });
}
