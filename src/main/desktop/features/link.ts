import { type BrowserWindow, powerMonitor } from 'electron';
import { followLink } from '#main/chat/link-follower';
import { parseLabel } from '#main/chat/relayed-turns';
import type { Workspace } from '#main/chat/workspace';
import type { RemoteHost } from '#main/host/remote/remote-host';
import { linkCalls, type LinkView, type ServerPushes } from '#shared/ipc/servers';
import type { PageChannel } from '../page-channel';
import type { Questions } from '../questions';

interface Parts {
  page: PageChannel;
  window: BrowserWindow;
  workspace: Workspace;
  remote: RemoteHost | null;
  questions: Questions;
  signal: AbortSignal;
}

export function serveLink({ page, window, workspace, remote, questions, signal }: Parts): void {
  const push = page.pusher<ServerPushes>();
  const view = (): LinkView => ({
    status: remote?.status ?? null,
    question: questions.current,
    banner: questions.banner,
    notices: [...questions.notices],
  });
  for (const change of [questions.changed, remote?.statusChanged]) change?.add(() => push('link.changed', view()));

  if (remote) {
    const connectNow = (): void => remote.connectNow();
    followLink(workspace, remote, signal);
    window.on('focus', connectNow);
    powerMonitor.on('resume', connectNow);
    signal.addEventListener('abort', () => {
      window.off('focus', connectNow);
      powerMonitor.off('resume', connectNow);
    });
  }

  page.serve(linkCalls, {
    'link.view': view,
    'link.answer': ({ asking, answer, store }) => questions.answer(asking, answer, store),
    'link.reconnect': () => remote?.connectNow(true),
    'link.online': (online) => remote?.setOnline(online),
    'link.agents': async () =>
      ((await remote?.runningAgents(signal)) ?? []).map((agent) => {
        const label = parseLabel(agent.label);
        return {
          ...agent,
          title: label ? (workspace.context.index.find(label.sessionId)?.title ?? label.sessionId) : 'No chat yet',
        };
      }),
    'link.endAgent': (id) => remote?.endAgent(id, signal),
  });
}
