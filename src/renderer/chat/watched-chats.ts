import { create } from 'zustand';
import type { ChatView } from '#shared/chat';
import { patchChat } from '#shared/chat-patch';
import type { ChatSnapshot, splitCalls, SplitPushes, SplitSnapshot } from '#shared/ipc/split';
import { mapSplit, onePane, type Split, withChat, withoutChat } from '#shared/split';
import { caller, subscriber } from '../bridge';
import { attempt } from '../ui/toast-store';
import { type ChatStore, createChatStore, storeForNextVisit, useChatStore } from './chat-store';
import { adoptDraft, takeBack } from './drafts';

export const callSplit = caller<typeof splitCalls>();

interface WatchedChats extends Split<ChatStore> {
  /** By watch id. A chat has one store, however many watches it has and whether or not it has a pane. */
  watches: Record<string, ChatStore>;
}

/** The store of a chat that has neither a pane nor a watch is dropped, unless it is among `kept`. */
export const useWatchedChats = create<WatchedChats>(() => ({ ...onePane(createChatStore('', null)), watches: {} }));

/** The number of the page's last change of its panes. An answer to an earlier one is not shown: the last click wins. */
let lastStep = 0;

/** The chats in the panes as the main process last told them. It sends their patches, and no second snapshot. */
let confirmed: ChatStore[] = [];

/** The chats that were just left, as they were then. The main process says which, since it later sends only a patch. */
let kept: ChatStore[] = [];

export function focusedChat(): ChatStore {
  return useWatchedChats.getState().focused;
}

/** Keys that are pressed anywhere in the window are for the focused chat alone. */
export function useIsFocused(): boolean {
  const chat = useChatStore();
  return useWatchedChats(({ focused }) => focused === chat);
}

export function isWatched(chat: ChatStore): boolean {
  const { panes, watches } = useWatchedChats.getState();
  return panes.some((pane) => pane.chat === chat) || Object.values(watches).includes(chat);
}

/** Gives the focus to a chat, by its own id or its session's. `withChat` says which pane it gets. */
export function showChat(chatId: string, beside = false): ChatStore {
  const chat = storeFor(chatId);
  if (chat === focusedChat()) return chat;
  useWatchedChats.setState((split) => withChat(split, chat, beside));
  attempt(callSplit('chat.show', { step: ++lastStep, chatId, beside }));
  return chat;
}

/** With no folder given, it works in the last one used. */
export function newChat(folder: string | null = null, beside = false): string {
  const chatId = crypto.randomUUID();
  useWatchedChats.setState((split) => withChat(split, createChatStore(chatId, null), beside));
  attempt(callSplit('chat.create', { step: ++lastStep, chatId, folder, beside }));
  return chatId;
}

/** The chat goes on. The only pane stays open. */
export function closePane(chat: ChatStore): void {
  useWatchedChats.setState((split) => withoutChat(split, chat));
  attempt(callSplit('chat.closePane', { step: ++lastStep, chatId: chat.getState().id }));
}

/** Keeps a chat up to date wherever the focus is. Gives the id under which `watches` has its store until it is deleted. */
export function watchChat(chatId: string): string {
  const watchId = crypto.randomUUID();
  setWatch(watchId, storeFor(chatId));
  attempt(callSplit('chat.watch', { watchId, chatId }));
  return watchId;
}

export function unwatchChat(watchId: string): void {
  dropWatch(watchId);
  attempt(callSplit('chat.unwatch', { watchId }));
}

export async function mirrorChats(): Promise<void> {
  const on = subscriber<SplitPushes>();
  on('chat.shown', takeSplit);
  on('chat.watched', ({ watchId, ...snapshot }) => {
    if (watchId in useWatchedChats.getState().watches) setWatch(watchId, storeSnapshot(snapshot));
    else if (findStore(snapshot.view.id)) storeSnapshot(snapshot);
  });
  on('chat.deleted', ({ chatId }) => {
    for (const [watchId, chat] of Object.entries(useWatchedChats.getState().watches))
      if (chat.getState().id === chatId) dropWatch(watchId);
    kept = kept.filter((chat) => chat.getState().id !== chatId);
  });
  on('chat.changed', ({ chatId, patch }) => {
    const chat = allStores().find((store) => store.getState().id === chatId);
    if (chat) setView(chat, patchChat(chat.getState(), patch));
  });
  takeSplit(await callSplit('chat.current', undefined));
}

function takeSplit({ split, entered, kept: keptIds, step }: SplitSnapshot): void {
  confirmed = [...confirmed, ...entered.map(storeSnapshot)];
  const stores = mapSplit(split, storeFor);
  const left = keptIds.map(storeFor);
  confirmed = stores.panes.map(({ chat }) => chat);
  if (step === lastStep) useWatchedChats.setState(stores);
  // The page may have gone back to one already.
  kept = left.map((chat) => (kept.includes(chat) || isWatched(chat) ? chat : storeForNextVisit(chat)));
}

function allStores(): ChatStore[] {
  const { panes, watches } = useWatchedChats.getState();
  return [...confirmed, ...panes.map(({ chat }) => chat), ...Object.values(watches), ...kept];
}

/** By the chat's own id first: a session's id can also be the id of a chat that has moved from it to a copy. */
function findStore(name: string | null): ChatStore | undefined {
  if (name === null) return undefined;
  const stores = allStores();
  return (
    stores.find((chat) => chat.getState().id === name) ?? stores.find((chat) => chat.getState().sessionId === name)
  );
}

function storeFor(chatId: string): ChatStore {
  return findStore(chatId) ?? createChatStore(chatId, 'latest');
}

/**
 * Patches go on from the latest snapshot, so a chat's store takes every one, also of a request that was overtaken.
 * A chat that was asked for by its session's id has its store under that id until now.
 */
function storeSnapshot({ view, draft }: ChatSnapshot): ChatStore {
  const asked = allStores().find((store) => store.getState().id === view.sessionId && !store.getState().sessionId);
  const chat = findStore(view.id) ?? asked ?? createChatStore(view.id, null);
  adoptDraft(view.id, draft);
  setView(chat, view);
  return chat;
}

function setView(chat: ChatStore, view: ChatView): void {
  chat.setState(view, true);
  takeBack(
    view.id,
    view.outbox.filter(({ state }) => state === 'returned').map(({ message }) => message),
  );
}

function setWatch(watchId: string, chat: ChatStore): void {
  useWatchedChats.setState(({ watches }) => ({ watches: { ...watches, [watchId]: chat } }));
}

function dropWatch(watchId: string): void {
  useWatchedChats.setState(({ watches: { [watchId]: _dropped, ...watches } }) => ({ watches }));
}
