import type { BrowserWindow } from 'electron';
import type { ServerLabel } from '#shared/ipc/window';
import type { WatchedChats } from '../watched-chats';

interface Parts {
  window: BrowserWindow;
  server: ServerLabel;
  chats: Pick<WatchedChats, 'focused' | 'splitChanged'>;
  signal: AbortSignal;
}

/** Names the window after its focused chat, and after its server where that is not this computer. */
export function followTitle({ window, server, chats, signal }: Parts): void {
  let shown = '';
  let stop: (() => void) | undefined;
  const show = (): void => {
    const title = [chats.focused.view.title, server.kind !== 'local' && server.name, 'Petasos']
      .filter(Boolean)
      .join(' – ');
    if (title !== shown && !signal.aborted && !window.isDestroyed()) window.setTitle((shown = title));
  };
  const follow = (): void => {
    stop?.();
    stop = chats.focused.changed.add(show);
    show();
  };
  chats.splitChanged.add(follow);
  follow();
}
