import { type ReactElement, type ReactNode, useState } from 'react';
import { callChat } from '../chat/calls';
import { type ChatStore, useChat, useChatStore } from '../chat/chat-store';
import { whyNot } from '../commands/why-not';
import { callWindow, windowNow } from '../shell/window-store';
import { openDialog } from '../ui/dialog-store';
import { Menu, MenuItem, MenuSeparator } from '../ui/Menu';
import { attempt, toast } from '../ui/toast-store';
import { FolderBrowser } from './FolderBrowser';

export async function setFolder(chat: ChatStore, folder: string | null): Promise<void> {
  const view = chat.getState();
  if (folder === null || folder === view.folder) return;
  const why = whyNot('choose-folder', view);
  if (why === null) await callChat('chat.setFolder', { chatId: view.id, folder });
  else toast(`The folder was not changed. ${why}`);
}

export function browseForFolder(chat: ChatStore): void {
  const choose = (folder: string | null): Promise<void> => setFolder(chat, folder);
  if (windowNow().server.kind !== 'remote') attempt(callWindow('window.pickFolder', undefined).then(choose));
  else openDialog(<FolderBrowser start={chat.getState().folder ?? '~'} onChoose={choose} />);
}

/** Sets the working folder of its chat. */
export function FolderMenu({ trigger }: { trigger: ReactElement }): ReactNode {
  const chat = useChatStore();
  const current = useChat((view) => view.folder);
  const [recent, setRecent] = useState<string[]>([]);
  return (
    <Menu trigger={trigger} onOpen={() => attempt(callWindow('window.recentFolders', undefined).then(setRecent))}>
      {recent.map((folder) => (
        <MenuItem key={folder} chosen={folder === current} onChoose={() => attempt(setFolder(chat, folder))}>
          {folder}
        </MenuItem>
      ))}
      {recent.length > 0 && <MenuSeparator />}
      <MenuItem onChoose={() => browseForFolder(chat)}>Choose a folder…</MenuItem>
    </Menu>
  );
}
