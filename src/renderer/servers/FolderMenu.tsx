import { type ReactElement, type ReactNode, useState } from 'react';
import { callChat } from '../chat/calls';
import { useChat } from '../chat/chat-store';
import { callWindow, windowNow } from '../shell/window-store';
import { openDialog } from '../ui/dialog-store';
import { Menu, MenuItem, MenuSeparator } from '../ui/Menu';
import { attempt } from '../ui/toast-store';
import { FolderBrowser } from './FolderBrowser';

/** Sets the working folder of its chat. */
export function FolderMenu({ trigger }: { trigger: ReactElement }): ReactNode {
  const chatId = useChat((chat) => chat.id);
  const current = useChat((chat) => chat.folder);
  const [recent, setRecent] = useState<string[]>([]);
  const choose = async (folder: string | null): Promise<void> => {
    if (folder !== null && folder !== current) await callChat('chat.setFolder', { chatId, folder });
  };
  const browse = (): void => {
    if (windowNow().server.kind === 'remote') openDialog(<FolderBrowser start={current ?? '~'} onChoose={choose} />);
    else attempt(callWindow('window.pickFolder', undefined).then(choose));
  };
  return (
    <Menu trigger={trigger} onOpen={() => attempt(callWindow('window.recentFolders', undefined).then(setRecent))}>
      {recent.map((folder) => (
        <MenuItem key={folder} chosen={folder === current} onChoose={() => attempt(choose(folder))}>
          {folder}
        </MenuItem>
      ))}
      {recent.length > 0 && <MenuSeparator />}
      <MenuItem onChoose={browse}>Choose a folder…</MenuItem>
    </Menu>
  );
}
