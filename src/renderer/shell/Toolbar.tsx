import { PanelLeft, PanelRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { folderName } from '#shared/folder-name';
import { useChat } from '../chat/chat-store';
import { IconButton } from '../ui/IconButton';
import { togglePane, useIsShown } from './pane-store';
import { useWindow } from './window-store';

export function Toolbar(): ReactNode {
  const title = useChat(({ title, history }) => title ?? (history.loading === 'latest' ? '' : 'New chat'));
  const folder = useChat((chat) => chat.folder);
  const isDemo = useWindow(({ server }) => server.kind === 'demo');
  return (
    <header className="toolbar">
      <IconButton
        label="Sessions pane"
        icon={PanelLeft}
        aria-pressed={useIsShown('sessions')}
        onClick={() => togglePane('sessions')}
      />
      <h1 className="clipped" dir="auto">
        {title}
      </h1>
      {folder !== null && (
        <span className="chip clipped" title={folder}>
          {folderName(folder)}
        </span>
      )}
      {isDemo && <span className="chip demo">Demo: scripted replies</span>}
      <span className="toolbar-gap" />
      <IconButton
        label="Inspector pane"
        icon={PanelRight}
        aria-pressed={useIsShown('inspector')}
        onClick={() => togglePane('inspector')}
      />
    </header>
  );
}
