import { useEffect } from 'react';
import { useStore } from 'zustand';
import { useShallow } from 'zustand/react/shallow';
import { effortIn } from '#shared/choices';
import type { CommandId } from '#shared/commands';
import { whyMissing } from '#shared/extension';
import { callFiles } from '../chat/calls';
import type { ChatStore } from '../chat/chat-store';
import { callChoices, loadInventory, useInventory } from '../choices/inventory-store';
import { browseForFolder } from '../servers/FolderMenu';
import { callServers } from '../servers/link-store';
import { useEveryChat } from '../sessions/every-chat';
import { openBeside, openChat } from '../sessions/navigation';
import { changePanes } from '../shell/pane-focus';
import { callWindow } from '../shell/window-store';
import { useAnswer } from '../ui/use-answer';
import {
  chatEntries,
  commandEntries,
  folderEntry,
  modeEntries,
  modelEntries,
  optionEntries,
  serverEntries,
  unlistedModel,
} from './choice-entries';
import { type Entry, isInFull, type Ranked, rankEntries } from './entries';
import { shortcutOf } from './keyboard';
import { steadyView } from './steady-view';

export type Choice = 'chat' | 'chat-beside' | 'model' | 'effort' | 'mode' | 'folder';

export interface Source {
  /** Null for the whole palette. */
  choice: Choice | null;
  chat: ChatStore;
  run: (id: CommandId) => void;
}

export interface Entries {
  entries: Ranked[];
  /** Whether an answer that comes within moments may yet bring the very name that was typed. */
  isLoading: boolean;
  note: string | null;
}

const unranked = (entry: Entry): Ranked => ({ ...entry, score: 0, marks: [] });

export function useEntries(source: Source, query: string): Entries {
  const { choice, chat, run } = source;
  // A chunk of a reply changes no entry, so it must not have them all ranked again.
  useStore(chat, useShallow(steadyView));
  const view = chat.getState();
  const typed = query.trim();
  const chats = useChats(source, typed);
  const models = useModels(source, typed);
  const folders = useFolders(source, typed);
  const servers = useAnswer('', async () => (choice === null ? callServers('servers.list', undefined) : []));
  const effort = effortIn(view.session.options);
  const ready = (entries: Entry[], note?: string): Entries => ({
    entries: rankEntries(entries, typed),
    isLoading: false,
    note: note ?? null,
  });

  if (choice === 'model') return models;
  if (choice === 'folder') return folders;
  if (choice === 'effort') return ready(effort ? optionEntries(view, effort) : [], effort?.description);
  if (choice === 'mode') return ready(modeEntries(view));
  if (choice !== null) return chats;
  const values = [
    ...view.session.options.flatMap((option) => optionEntries(view, option)),
    ...modeEntries(view),
    ...models.entries,
    ...folders.entries,
  ];
  const all = [
    ...commandEntries(view, run),
    ...chats.entries,
    ...serverEntries(servers.value ?? []),
    ...(typed === '' ? [] : values),
  ];
  const isLoading = chats.isLoading || models.isLoading || folders.isLoading || servers.isStale;
  return { entries: rankEntries(all, typed), isLoading, note: chats.note };
}

function useChats({ choice, chat, run }: Source, typed: string): Entries {
  const isWanted = choice === null || choice === 'chat' || choice === 'chat-beside';
  const { chats, isLoading, failure } = useEveryChat(isWanted ? typed : '');
  const isBeside = choice === 'chat-beside';
  const listed = chatEntries(isWanted ? chats : [], chat.getState(), (chatId) =>
    isBeside ? openBeside(chatId) : changePanes(() => openChat(chatId)),
  );
  const fresh = { id: 'new', label: 'New chat', aside: shortcutOf('new-beside'), go: () => run('new-beside') };
  const entries = isBeside ? [fresh, ...listed.filter(({ isCurrent }) => !isCurrent)] : listed;
  const note = failure ? `Older chats could not be read. ${failure.cause}` : null;
  return { entries: rankEntries(entries, typed), isLoading, note };
}

/** Only the list of models asks the providers, since that starts Hermes. The whole palette takes what is stored. */
function useModels({ choice, chat }: Source, typed: string): Entries {
  const view = chat.getState();
  const { extension, isViewer } = view.session;
  const whyOff = extension && whyMissing(extension, 'models');
  const asks = choice === 'model' && !whyOff;
  useEffect(() => void (asks && loadInventory()), [asks]);
  const { models, isSearching, failure } = useInventory();
  const stored = useAnswer('', () => callChoices('choices.knownModels', undefined));
  const inventory = whyOff ? null : ((asks ? models : null) ?? stored.value?.models ?? null);
  const entries = rankEntries(modelEntries(view, inventory), typed);
  const notes = [
    whyOff && !isViewer && `Other providers may be missing. ${whyOff}`,
    asks && isSearching && 'Asking your providers…',
    asks && failure && `The list could not be refreshed. ${failure.cause}`,
  ];
  // With a colon it is an id in full. While models are still to come, the start of a name must not pass for one.
  const isId = typed.includes(':');
  const isUnlisted = choice === 'model' && /^\S+$/.test(typed) && !entries.some(isInFull) && (isId || !isSearching);
  const unlisted = isUnlisted ? [unranked(unlistedModel(view, typed))] : [];
  return {
    entries: isId ? [...unlisted, ...entries] : [...entries, ...unlisted],
    isLoading: stored.isStale,
    note: notes.find((note) => typeof note === 'string') ?? null,
  };
}

/** The recent ones. In the list of folders, a path that is typed lists the folders at its end. */
function useFolders({ choice, chat }: Source, typed: string): Entries {
  const current = chat.getState().folder;
  const recent = useAnswer('', () => callWindow('window.recentFolders', undefined));
  const isPath = choice === 'folder' && /^(?:[/~\\]|\w:)/.test(typed);
  const parent = isPath ? (/^.*[\\/]/.exec(typed)?.[0] ?? null) : null;
  const inside = useAnswer(String(parent), async () =>
    parent === null ? null : callFiles('files.listFolder', parent),
  );
  const named = useAnswer(isPath ? typed : '', async () => (isPath ? callFiles('files.listFolder', typed) : null));
  const whyNot = named.isStale ? undefined : named.failure?.cause;
  const children =
    parent === null || inside.isStale ? [] : (inside.value?.folders ?? []).map(({ name }) => parent + name);
  const paths = new Set([
    ...(isPath ? [typed] : []),
    ...children,
    ...(current ? [current] : []),
    ...(recent.value ?? []),
  ]);
  const entries = rankEntries(
    [...paths].map((path) => ({ ...folderEntry(chat, path), ...(path === typed && whyNot && { whyNot }) })),
    typed,
  );
  const browse = { id: 'browse', label: 'Choose a folder…', go: () => browseForFolder(chat) };
  return {
    entries: choice === 'folder' ? [...entries, unranked(browse)] : entries,
    isLoading: recent.isStale || named.isStale,
    note: recent.failure ? `The recent folders could not be read. ${recent.failure.cause}` : null,
  };
}
