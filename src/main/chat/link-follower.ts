import type { RemoteHost } from '#main/host/remote/remote-host';
import { messageOf } from '#shared/failure';
import type { Turn } from '#shared/transcript/model';
import type { Chat } from './chat';
import { isLinkFailure } from './offline';
import type { Workspace } from './workspace';

/** When the link comes back: reads what was missed, says how much that was, and starts the agents that gave up. */
export function followLink(workspace: Workspace, remote: RemoteHost, signal: AbortSignal): void {
  const { log, relayed } = workspace.context;
  let before: Map<Chat, Turn[]> | null = null;

  const catchUp = async (chat: Chat, known: Turn[]): Promise<void> => {
    const wasCached = chat.view.history.cachedAt !== null;
    const messages = await chat.reader.refreshSince(known);
    if (messages > 0 && (known.length > 0 || wasCached)) chat.notify({ type: 'resynced', messages });
    const { agent } = chat.view;
    chat.command({ type: 'reconnect' });
    if (agent.type === 'lost' || (agent.type === 'failed' && isLinkFailure(agent.failure)))
      chat.command({ type: 'restart' });
  };

  remote.statusChanged.add(({ type }) => {
    if (type === 'connecting') return;
    if (type !== 'connected') {
      before ??= new Map(workspace.chats.map((chat) => [chat, chat.timeline.shown]));
      return;
    }
    const missed = before;
    before = null;
    if (missed) workspace.historyChanged.emit();
    const work = [
      relayed?.check(),
      ...(missed ? workspace.chats.map((chat) => catchUp(chat, missed.get(chat) ?? [])) : []),
    ];
    for (const task of work)
      task?.catch((error: unknown) => log('app', `Catching up with the server: ${messageOf(error)}`));
  }, signal);
}
