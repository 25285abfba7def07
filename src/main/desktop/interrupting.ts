import { dialog, type MessageBoxOptions } from 'electron';
import type { Chat } from '#main/chat/chat';
import type { Scope } from './scope';

const WORK_ENDS = 'Its subagents and background processes will end.';

/** Background work ends with its agent, also under a relay. Only a gateway goes on with it. */
function losesWork({ view: { work, session } }: Chat): boolean {
  return work.isRunning && !session.isViewer;
}

/**
 * The chats whose turn or background work would be cut off if these windows closed. A turn under a server's relay
 * or in a gateway goes on by itself, but while the link is down its prompt may not have got there. Then come the scheduled
 * jobs that the user had run.
 */
export function turnsAtStake(scopes: Scope[]): string[] {
  const chats = scopes.flatMap(({ workspace, backend: { remote } }) =>
    workspace.chats.filter((chat) => {
      const { can, session, activity } = chat.view;
      if (losesWork(chat)) return true;
      if (!can.stop) return false;
      const isLinked = !remote || remote.status.type === 'connected';
      return activity !== 'following' && !(isLinked && (chat.runsUnderRelay || session.isViewer));
    }),
  );
  const jobs = scopes.flatMap(({ workspace }) => workspace.jobs.runningNames);
  return [...chats.map(({ view }) => view.title ?? 'New chat'), ...jobs.map((name) => `Scheduled job: ${name}`)];
}

/** Asks first if a turn is at stake. `action` is the word on the button. */
export async function mayInterrupt(scopes: Scope[], action: string): Promise<boolean> {
  const titles = turnsAtStake(scopes);
  if (titles.length === 0) return true;
  const hasWork = scopes.some(({ workspace }) => workspace.chats.some(losesWork));
  const options: MessageBoxOptions = {
    type: 'warning',
    message: 'Hermes is still working. Stop it?',
    detail: `What it has written so far is kept.${hasWork ? ` ${WORK_ENDS}` : ''}\n\n${titles.join('\n')}`,
    buttons: [action, 'Cancel'],
    defaultId: 1,
    cancelId: 1,
    noLink: true,
  };
  // On macOS a box with no window stops the main process until it is answered, and with it every chat.
  const owner = scopes.find((scope) => scope.platform === 'darwin' && turnsAtStake([scope]).length > 0);
  owner?.reveal();
  const { response } = await (owner ? dialog.showMessageBox(owner.window, options) : dialog.showMessageBox(options));
  return response === 0;
}
