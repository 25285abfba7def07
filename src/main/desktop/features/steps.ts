import { openStep } from '#main/chat/open-step';
import type { Workspace } from '#main/chat/workspace';
import { stepCalls } from '#shared/ipc/steps';
import type { PageChannel } from '../page-channel';

export function serveSteps({ page, workspace }: { page: PageChannel; workspace: Pick<Workspace, 'open'> }): void {
  page.serve(stepCalls, {
    'steps.open': ({ chatId, step }) => openStep(step, workspace.open(chatId).timeline),
    'steps.rawResult': async ({ chatId, ref }) => (await workspace.open(chatId).timeline.readResult(ref))?.raw ?? null,
  });
}
