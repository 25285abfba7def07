// The palette's entries for each kind of thing that can be chosen.
import type { ChatView, Choice, SessionOption } from '#shared/chat';
import { EFFORT } from '#shared/choices';
import { type CommandId, COMMANDS } from '#shared/commands';
import { callChat, callFiles } from '../chat/calls';
import type { ChatStore } from '../chat/chat-store';
import { modelName } from '../choices/model-groups';
import { setFolder } from '../servers/FolderMenu';
import { callServers } from '../servers/link-store';
import { type Listed, placeOf } from '../sessions/listing';
import { attempt } from '../ui/toast-store';
import type { Entry } from './entries';
import { keysLabel } from './keyboard';
import { whyNot } from './why-not';

/** What people may call a command, where its label has other words. */
const ALSO_CALLED: Partial<Record<CommandId, string>> = {
  'open-beside': 'split',
  'close-pane': 'split',
  'choose-mode': 'edit approval',
  'choose-effort': 'thinking',
  'choose-folder': 'directory project',
  'set-up-provider': 'API key',
  'toggle-sessions': 'sidebar',
  review: 'diff',
  scheduled: 'cron jobs',
  usage: 'cost tokens',
  settings: 'preferences theme',
};

export function commandEntries(view: ChatView, run: (id: CommandId) => void): Entry[] {
  return COMMANDS.filter(({ id }) => id !== 'palette').map(({ id, label, keys }) => ({
    id,
    label,
    aside: keys && keysLabel(keys),
    alsoCalled: ALSO_CALLED[id],
    isCommand: true,
    whyNot: whyNot(id, view),
    tellsRemedy: id === 'undo-last',
    go: () => run(id),
  }));
}

export function chatEntries(chats: Listed[], view: ChatView, open: (chatId: string) => void): Entry[] {
  const day = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' });
  return chats.map((chat) => ({
    id: `chat ${chat.chatId}`,
    label: chat.title,
    aside: chat.isArchived ? 'Archived chat' : 'Chat',
    detail: [placeOf(chat), day.format(chat.activeAt)].filter(Boolean).join(' · '),
    isCurrent: chat.chatId === view.id || chat.chatId === view.sessionId,
    go: () => open(chat.chatId),
  }));
}

export function serverEntries(servers: { id: string; name: string }[]): Entry[] {
  return [{ id: 'local', name: 'This computer' }, ...servers].map(({ id, name }) => ({
    id: `server ${id}`,
    label: name,
    aside: 'Server',
    go: () => attempt(callServers('servers.open', id)),
  }));
}

/** The model in use is listed even if its provider no longer has it. */
export function modelEntries(view: ChatView, inventory: Choice[] | null): Entry[] {
  const { models, modelId } = view.session;
  if (modelId === null) return [];
  const known = inventory ?? models;
  const inUse = { id: modelId, name: modelName(models, modelId), description: '' };
  const all = known.some(({ id }) => id === modelId) ? known : [inUse, ...known];
  const why = whyNot('choose-model', view);
  return entriesOf('Model', all, modelId, why, (id) => callChat('chat.setModel', { chatId: view.id, modelId: id }));
}

export function unlistedModel({ id: chatId }: ChatView, modelId: string): Entry {
  const go = (): void => attempt(callChat('chat.setModel', { chatId, modelId }));
  return { id: 'typed', label: `Use “${modelId}”`, aside: 'Another model', go };
}

export function optionEntries(view: ChatView, { id: optionId, name, choices, current }: SessionOption): Entry[] {
  const why = optionId === EFFORT ? whyNot('choose-effort', view) : null;
  const set = (value: string): Promise<void> => callChat('chat.setOption', { chatId: view.id, optionId, value });
  return entriesOf(name, choices, current, why, set);
}

export function modeEntries(view: ChatView): Entry[] {
  const { modes, modeId } = view.session;
  const set = (id: string): Promise<void> => callChat('chat.setMode', { chatId: view.id, modeId: id });
  return entriesOf('Mode', modes, modeId, whyNot('choose-mode', view), set);
}

function entriesOf(
  kind: string,
  choices: Choice[],
  current: string | null,
  why: string | null,
  set: (id: string) => Promise<void>,
): Entry[] {
  return choices.map(({ id, name, description, group }) => ({
    id: `${kind} ${id}`,
    label: name,
    aside: kind,
    detail: [group, description].filter(Boolean).join(' · '),
    alsoCalled: `${kind} ${group ?? ''} ${id}`,
    fullName: id,
    isCurrent: id === current,
    whyNot: why,
    go: () => id !== current && attempt(set(id)),
  }));
}

/** A folder is looked for before Hermes is restarted in it, as a recent one may be gone and a typed one misspelt. */
export function folderEntry(chat: ChatStore, path: string): Entry {
  const view = chat.getState();
  return {
    id: `folder ${path}`,
    label: path,
    aside: 'Folder',
    isCurrent: path === view.folder,
    whyNot: whyNot('choose-folder', view),
    go: () => attempt(callFiles('files.listFolder', path).then((found) => setFolder(chat, found.path))),
  };
}
