import { FoldVertical, PanelLeft, PanelRight, Shrink } from 'lucide-react';
import type { ReactNode } from 'react';
import { folderName } from '#shared/folder-name';
import { useChat } from '../chat/chat-store';
import { runCommand } from '../commands/actions';
import { useArriving } from '../composer/attaching';
import { useTerminals } from '../terminal/terminal-store';
import { IconButton } from '../ui/IconButton';
import { VoiceMenu } from '../voice/VoiceButtons';
import { togglePane, useIsShown } from './pane-store';
import { useBranch } from './use-branch';
import { useWindow } from './window-store';

export function Toolbar(): ReactNode {
  const title = useChat(({ title, history }) => title ?? (history.loading === 'latest' ? 'Loading…' : 'New chat'));
  const folder = useChat((chat) => chat.folder);
  const branch = useBranch();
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
        <span className="chip clipped project" title={folder}>
          {[folderName(folder), branch].filter(Boolean).join(' · ')}
        </span>
      )}
      {isDemo && <span className="chip demo">Demo</span>}
      <span className="toolbar-gap" />
      <Compaction />
      <VoiceMenu />
      <ModeTabs />
      <IconButton
        label="Inspector pane"
        icon={PanelRight}
        aria-pressed={useIsShown('inspector')}
        onClick={() => togglePane('inspector')}
      />
    </header>
  );
}

function Compaction(): ReactNode {
  const chatId = useChat(({ id }) => id);
  const can = useChat((chat) => chat.can);
  const isAttaching = useArriving((all) => Boolean(all[chatId]?.length));
  return (
    <>
      {can.send && (
        <IconButton label="Compress" icon={Shrink} disabled={!can.compress} onClick={() => runCommand('compress')} />
      )}
      <IconButton
        label="Compact"
        title="Compact into a fresh chat"
        icon={FoldVertical}
        disabled={!can.compact || isAttaching}
        onClick={() => runCommand('compact')}
      />
    </>
  );
}

function ModeTabs(): ReactNode {
  const mode = useTerminals((terminals) => terminals.mode);
  const tab = (name: string, selected: boolean): ReactNode => (
    <button type="button" role="tab" aria-selected={selected} onClick={() => selected || runCommand('toggle-mode')}>
      {name}
    </button>
  );
  return (
    <div className="modes" role="tablist" aria-label="Mode">
      {tab('Chat', mode === 'chat')}
      {tab('Terminal', mode === 'terminal')}
    </div>
  );
}
