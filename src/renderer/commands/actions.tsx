import { flushSync } from 'react-dom';
import type { ChatView } from '#shared/chat';
import type { CommandId } from '#shared/commands';
import { replyText } from '#shared/transcript/model';
import { resumeReview } from '../changes/review';
import { callChat } from '../chat/calls';
import type { ChatStore } from '../chat/chat-store';
import { addToDraft } from '../chat/drafts';
import { closePane, focusedChat, newChat, useWatchedChats } from '../chat/watched-chats';
import { askToCompact, askToCompress } from '../composer/compaction';
import { editLastPrompt } from '../composer/editing';
import { composerIds, focusComposer } from '../composer/focus';
import { openHermes } from '../hermes/open-hermes';
import { goToNextRequest } from '../permissions/waiting';
import { askToDelete, askToRename, exportChat, forkChat } from '../sessions/chat-actions';
import { archiveChat, showArchived, togglePin } from '../sessions/filing';
import { openNeighbour, SEARCH_ID } from '../sessions/navigation';
import { askForProvider } from '../setup/ask-for-provider';
import { useIsPainted } from '../shell/after-paint';
import { changePanes, focusNeighbourPane, moveKeysToInspector } from '../shell/pane-focus';
import { showPane, togglePane, uncoverChat } from '../shell/pane-store';
import { changeTerminals, launch, setMode, terminalsOf } from '../terminal/terminal-store';
import { openFind } from '../transcript/find-store';
import { openDialog } from '../ui/dialog-store';
import { late } from '../ui/late';
import { attempt, toast } from '../ui/toast-store';
import { askLastAgain } from '../undo/ask-again';
import { redoLastTurn, undoLastTurn } from '../undo/last-turn';
import { toggleDictation } from '../voice/dictation';
import { choose, openPalette } from './choosing';
import { shortcutOf } from './keyboard';

const Shortcuts = late(() => import('./Shortcuts'));
const Settings = late(() => import('../settings/SettingsDialog'));
const Servers = late(() => import('../servers/ServersDialog'));
const Logs = late(() => import('../diagnosis/LogsDialog'));
const Waiting = late(() => import('../permissions/WaitingDialog'));

/** Once what the command has just shown is drawn. */
const thenFocus = (focus: () => void): void => void setTimeout(focus);

function toComposer(chat: ChatStore): void {
  // Drawn at once, so that the composer is this chat's, and has the focus, before the next key.
  flushSync(() => {
    setMode('chat', chat);
    uncoverChat();
  });
  focusComposer(chat);
  thenFocus(() => focusComposer(chat));
}

type Action = (view: ChatView, chat: ChatStore) => void;

function whenSplit(act: (chat: ChatStore) => void): Action {
  return (_view, chat) =>
    useWatchedChats.getState().panes.length > 1
      ? act(chat)
      : toast(`Only one chat is open. To open another beside it, press ${shortcutOf('open-beside')}`);
}

const ACTIONS: Record<CommandId, Action> = {
  'new-chat': () => {
    newChat();
    toComposer(focusedChat());
  },
  servers: () => openDialog(<Servers />),
  export: ({ id }) => exportChat(id, 'md'),
  settings: () => openDialog(<Settings />),
  'new-beside': ({ folder }) => changePanes(() => newChat(folder, true)),
  'next-pane': whenSplit(() => focusNeighbourPane(1)),
  'previous-pane': whenSplit(() => focusNeighbourPane(-1)),
  'close-pane': whenSplit((chat) => changePanes(() => closePane(chat))),
  find: ({ id }, chat) =>
    terminalsOf(id).mode === 'terminal' ? changeTerminals(id, { finding: true }) : openFind(chat),
  search: () => {
    const select = (): void => document.querySelector<HTMLInputElement>(`#${SEARCH_ID}`)?.select();
    showPane('sessions');
    select();
    thenFocus(() => document.activeElement?.id !== SEARCH_ID && select());
  },
  quote: ({ id }, chat) => {
    const selected = getSelection()?.toString().trim();
    if (!selected) return toast('Select some text to quote first.');
    addToDraft(id, `${selected.replace(/^/gm, '> ')}\n\n`);
    toComposer(chat);
  },
  'copy-reply': ({ turns, open }) => {
    const text = [...turns, open].flatMap((turn) => (turn && replyText(turn)) || []).at(-1);
    if (text) attempt(navigator.clipboard.writeText(text).then(() => toast('Copied')));
  },
  palette: () => openPalette(runCommand),
  'go-to-chat': (_view, chat) => choose('chat', chat, runCommand),
  'open-beside': (_view, chat) => choose('chat-beside', chat, runCommand),
  'choose-model': (_view, chat) => choose('model', chat, runCommand),
  'choose-effort': (_view, chat) => choose('effort', chat, runCommand),
  'choose-mode': (_view, chat) => choose('mode', chat, runCommand),
  'choose-folder': (_view, chat) => choose('folder', chat, runCommand),
  'set-up-provider': (_view, chat) => askForProvider(chat),
  memory: () => openHermes('memory'),
  skills: () => openHermes('skills'),
  scheduled: () => openHermes('scheduled'),
  usage: () => openHermes('usage'),
  archived: showArchived,
  archive: archiveChat,
  pin: togglePin,
  'next-chat': () => openNeighbour(1),
  'previous-chat': () => openNeighbour(-1),
  'focus-composer': (_view, chat) => toComposer(chat),
  'focus-inspector': moveKeysToInspector,
  'toggle-sessions': () => togglePane('sessions'),
  'toggle-inspector': () => togglePane('inspector'),
  review: (_view, chat) => resumeReview(chat),
  'toggle-mode': ({ id }, chat) => (terminalsOf(id).mode === 'chat' ? setMode('terminal', chat) : toComposer(chat)),
  waiting: () => openDialog(<Waiting />),
  'next-request': goToNextRequest,
  stop: ({ id, can }) => can.stop && attempt(callChat('chat.stop', { chatId: id })),
  'edit-last': (_view, chat) => {
    toComposer(chat);
    editLastPrompt(chat);
  },
  'ask-again': askLastAgain,
  'undo-last': undoLastTurn,
  'redo-last': redoLastTurn,
  attach: (_view, chat) => document.getElementById(composerIds(chat).picker)?.click(),
  dictate: ({ id }) => toggleDictation(id),
  compact: askToCompact,
  compress: askToCompress,
  'continue-in-terminal': ({ can, isDeleted, sessionId, work }, chat) => {
    if (isDeleted) toast('This chat was deleted in Hermes.');
    else if (!can.continueInTerminal && work.isRunning && !can.stop)
      toast('Wait for the work in the background, or end it, before you continue in the terminal.');
    else if (!can.continueInTerminal) toast('Wait for the reply, or stop it, before you continue in the terminal.');
    else launch(sessionId === null ? 'chat' : 'resume', chat);
  },
  rename: ({ id, title }) => askToRename(id, title ?? ''),
  fork: ({ id }) => forkChat(id),
  delete: ({ id, title }) => askToDelete(id, title ?? 'New chat'),
  'restart-agent': ({ id }) => attempt(callChat('chat.restart', { chatId: id })),
  shortcuts: () => openDialog(<Shortcuts />),
  logs: () => openDialog(<Logs />),
};

/** A control in a chat's pane names its own chat. Menus, shortcuts and the palette act on the focused one. */
export function runCommand(id: CommandId, chat: ChatStore = focusedChat()): void {
  // A command may put the caret in a side pane.
  if (!useIsPainted.getState()) flushSync(() => useIsPainted.setState(true));
  ACTIONS[id](chat.getState(), chat);
}
