import { PanelLeft, PanelRight, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ChatView } from '#shared/chat';
import { folderName } from '#shared/folder-name';
import { useChat, useChatStore } from '../chat/chat-store';
import { runCommand } from '../commands/actions';
import { useTerminalsOf } from '../terminal/terminal-store';
import { IconButton } from '../ui/IconButton';
import { VoiceMenu } from '../voice/VoiceButtons';
import { togglePane, useIsShown } from './pane-store';
import { useBranch } from './use-branch';
import { useWindow } from './window-store';

interface Props {
  hasSessionsToggle: boolean;
  hasInspectorToggle: boolean;
  canClose: boolean;
}

export function titleOf({ title, history }: ChatView): string {
  return title ?? (history.loading === 'latest' ? 'Loading…' : 'New chat');
}

export function Toolbar({ hasSessionsToggle, hasInspectorToggle, canClose }: Props): ReactNode {
  const chat = useChatStore();
  const title = useChat(titleOf);
  const folder = useChat((view) => view.folder);
  const branch = useBranch();
  const isDemo = useWindow(({ server }) => server.kind === 'demo');
  return (
    <header className="toolbar">
      {hasSessionsToggle && <SideToggle pane="sessions" />}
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
      <VoiceMenu />
      <ModeTabs />
      {canClose && <IconButton label="Close this pane" icon={X} onClick={() => runCommand('close-pane', chat)} />}
      {hasInspectorToggle && <SideToggle pane="inspector" />}
    </header>
  );
}

const TOGGLES = {
  sessions: { label: 'Sessions pane', icon: PanelLeft },
  inspector: { label: 'Inspector pane', icon: PanelRight },
};

/** It belongs to the window, so using it leaves the focus with the chat that has it. */
function SideToggle({ pane }: { pane: keyof typeof TOGGLES }): ReactNode {
  return (
    <IconButton {...TOGGLES[pane]} data-of-window aria-pressed={useIsShown(pane)} onClick={() => togglePane(pane)} />
  );
}

function ModeTabs(): ReactNode {
  const chat = useChatStore();
  const chatId = useChat(({ id }) => id);
  const mode = useTerminalsOf(chatId, (terminals) => terminals.mode);
  const tab = (name: string, selected: boolean): ReactNode => (
    <button
      type="button"
      role="tab"
      aria-selected={selected}
      onClick={() => selected || runCommand('toggle-mode', chat)}
    >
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
