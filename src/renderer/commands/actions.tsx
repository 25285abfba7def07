import { lazy } from 'react';
import type { CommandId } from '#shared/commands';
import { replyText } from '#shared/transcript/model';
import { callChat } from '../chat/calls';
import { newChat, useChat } from '../chat/chat-store';
import { addToDraft } from '../chat/drafts';
import { askToCompact, askToCompress } from '../composer/compaction';
import { focusComposer, PICKER_ID } from '../composer/focus';
import { askToDelete, askToRename, exportChat, forkChat } from '../sessions/chat-actions';
import { openNeighbour, SEARCH_ID } from '../sessions/navigation';
import { setPane, togglePane, uncoverChat } from '../shell/pane-store';
import { launch, setMode, useTerminals } from '../terminal/terminal-store';
import { openFind } from '../transcript/find-store';
import { openDialog } from '../ui/dialog-store';
import { attempt, toast } from '../ui/toast-store';
import { toggleDictation } from '../voice/dictation';

const Palette = lazy(() => import('./Palette'));
const Shortcuts = lazy(() => import('./Shortcuts'));
const Settings = lazy(() => import('../settings/SettingsDialog'));
const Servers = lazy(() => import('../servers/ServersDialog'));
const Logs = lazy(() => import('../diagnosis/LogsDialog'));
const Waiting = lazy(() => import('../permissions/WaitingDialog'));

const chat = useChat.getState;

/** Once what the command has just shown is drawn. */
const thenFocus = (focus: () => void): void => void setTimeout(focus);

function toComposer(): void {
  setMode('chat');
  uncoverChat();
  focusComposer();
  thenFocus(focusComposer);
}

const ACTIONS: Record<CommandId, () => void> = {
  'new-chat': () => {
    newChat();
    toComposer();
  },
  servers: () => openDialog(<Servers />),
  export: () => exportChat(chat().id, 'md'),
  settings: () => openDialog(<Settings />),
  find: () => (useTerminals.getState().mode === 'terminal' ? useTerminals.setState({ finding: true }) : openFind()),
  search: () => {
    const select = (): void => document.querySelector<HTMLInputElement>(`#${SEARCH_ID}`)?.select();
    setPane('sessions', true);
    select();
    thenFocus(() => document.activeElement?.id !== SEARCH_ID && select());
  },
  quote: () => {
    const selected = getSelection()?.toString().trim();
    if (!selected) return toast('Select some text to quote first.');
    addToDraft(chat().id, `${selected.replace(/^/gm, '> ')}\n\n`);
    toComposer();
  },
  'copy-reply': () => {
    const text = [...chat().turns, chat().open].flatMap((turn) => (turn && replyText(turn)) || []).at(-1);
    if (text) attempt(navigator.clipboard.writeText(text).then(() => toast('Copied')));
  },
  palette: () => openDialog(<Palette run={runCommand} />),
  'next-chat': () => openNeighbour(1),
  'previous-chat': () => openNeighbour(-1),
  'focus-composer': toComposer,
  'toggle-sessions': () => togglePane('sessions'),
  'toggle-inspector': () => togglePane('inspector'),
  'toggle-mode': () => (useTerminals.getState().mode === 'chat' ? setMode('terminal') : toComposer()),
  waiting: () => openDialog(<Waiting />),
  stop: () => chat().open && attempt(callChat('chat.stop', { chatId: chat().id })),
  attach: () => document.getElementById(PICKER_ID)?.click(),
  dictate: toggleDictation,
  compact: askToCompact,
  compress: askToCompress,
  'continue-in-terminal': () => {
    if (chat().open) toast('Wait for the reply, or stop it, before you continue in the terminal.');
    else launch(chat().sessionId === null ? 'chat' : 'resume');
  },
  rename: () => askToRename(chat().id, chat().title ?? ''),
  fork: () => forkChat(chat().id),
  delete: () => askToDelete(chat().id, chat().title ?? 'New chat'),
  'restart-agent': () => attempt(callChat('chat.restart', { chatId: chat().id })),
  shortcuts: () => openDialog(<Shortcuts />),
  logs: () => openDialog(<Logs />),
};

export function runCommand(id: CommandId): void {
  ACTIONS[id]();
}
