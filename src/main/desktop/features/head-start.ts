import type { BrowserWindow } from 'electron';
import { giveHeadStart } from '#main/chat/head-start';
import type { Chat } from '#main/chat/chat';
import type { Workspace } from '#main/chat/workspace';
import type { RemoteHost } from '#main/host/remote/remote-host';
import type { WatchedChats } from '../watched-chats';
import { untilDrawn } from '../window';

interface Parts {
  window: BrowserWindow;
  workspace: Pick<Workspace, 'context'>;
  remote: RemoteHost | null;
  chats: Pick<WatchedChats, 'focused' | 'splitChanged'>;
  signal: AbortSignal;
}

/** The head start, and with it the app's one spare agent, goes to the focused chat of the window in front. */
export function followFocus({ window, workspace, remote, chats, signal }: Parts): void {
  let followed: { chat: Chat; left: AbortController } | null = null;
  const leave = (): void => {
    followed?.left.abort();
    followed = null;
  };
  const follow = (): void => {
    const chat = chats.focused;
    if (signal.aborted || chat === followed?.chat) return;
    leave();
    const { left } = (followed = { chat, left: new AbortController() });
    void untilDrawn(window).then(() => giveHeadStart(workspace.context, remote, chat, left.signal));
  };
  follow();
  chats.splitChanged.add(follow, signal);
  window.on('focus', follow).on('blur', leave);
  signal.addEventListener('abort', () => {
    window.off('focus', follow).off('blur', leave);
    leave();
  });
}
