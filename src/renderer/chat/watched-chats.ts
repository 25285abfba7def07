import { create } from 'zustand';
import type { ChatView } from '#shared/chat';
import { patchChat } from '#shared/chat-patch';
import type { ChatPushes, ChatSnapshot } from '#shared/ipc/chat';
import { subscriber } from '../bridge';
import { attempt } from '../ui/toast-store';
import { callChat } from './calls';
import { type ChatStore, createChatStore, useChatStore } from './chat-store';
import { adoptDraft, takeBack } from './drafts';

interface WatchedChats {
  focused: ChatStore;
  /** By watch id. A chat has one store, however many watches it has and whether or not it has the focus. */
  watches: Record<string, ChatStore>;
}

/** Nothing else lists the stores, so that of a chat which is neither focused nor watched is dropped. */
export const useWatchedChats = create<WatchedChats>(() => ({ focused: createChatStore('', null), watches: {} }));

/** The chat that the page last asked to focus. Answers to earlier requests are passed over: the last click wins. */
let lastAskedId: string | null = null;

export function focusedChat(): ChatStore {
  return useWatchedChats.getState().focused;
}

/** Keys that are pressed anywhere in the window are for the focused chat alone. */
export function useIsFocused(): boolean {
  const chat = useChatStore();
  return useWatchedChats(({ focused }) => focused === chat);
}

export function isWatched(chat: ChatStore): boolean {
  return allStores().includes(chat);
}

/** Gives the focus to a chat, by its own id or its session's. */
export function showChat(chatId: string): ChatStore {
  const chat = storeFor(chatId);
  if (chat === focusedChat()) return chat;
  lastAskedId = chatId;
  useWatchedChats.setState({ focused: chat });
  attempt(callChat('chat.show', { chatId }));
  return chat;
}

/** With no folder given, it works in the last one used. */
export function newChat(folder: string | null = null): string {
  const chatId = crypto.randomUUID();
  lastAskedId = chatId;
  useWatchedChats.setState({ focused: createChatStore(chatId, null) });
  attempt(callChat('chat.create', { chatId, folder }));
  return chatId;
}

/** Keeps a chat up to date wherever the focus is. Gives the id under which `watches` has its store until it is deleted. */
export function watchChat(chatId: string): string {
  const watchId = crypto.randomUUID();
  setWatch(watchId, storeFor(chatId));
  attempt(callChat('chat.watch', { watchId, chatId }));
  return watchId;
}

export function unwatchChat(watchId: string): void {
  dropWatch(watchId);
  attempt(callChat('chat.unwatch', { watchId }));
}

export async function mirrorChats(): Promise<void> {
  const on = subscriber<ChatPushes>();
  const focus = (snapshot: ChatSnapshot): void => useWatchedChats.setState({ focused: storeSnapshot(snapshot) });
  on('chat.shown', ({ asked, ...snapshot }) => {
    if (!asked || isNamed(snapshot.view, lastAskedId)) focus(snapshot);
    else if (findStore(snapshot.view.id)) storeSnapshot(snapshot);
  });
  on('chat.watched', ({ watchId, ...snapshot }) => {
    if (watchId in useWatchedChats.getState().watches) setWatch(watchId, storeSnapshot(snapshot));
    else if (findStore(snapshot.view.id)) storeSnapshot(snapshot);
  });
  on('chat.watchEnded', ({ watchId }) => dropWatch(watchId));
  on('chat.changed', ({ chatId, patch }) => {
    const chat = allStores().find((store) => store.getState().id === chatId);
    if (chat) setView(chat, patchChat(chat.getState(), patch));
  });
  focus(await callChat('chat.current', undefined));
}

function allStores(): ChatStore[] {
  const { focused, watches } = useWatchedChats.getState();
  return [focused, ...Object.values(watches)];
}

function isNamed({ id, sessionId }: ChatView, name: string | null): boolean {
  return name !== null && (id === name || sessionId === name);
}

function findStore(name: string | null): ChatStore | undefined {
  return allStores().find((chat) => isNamed(chat.getState(), name));
}

function storeFor(chatId: string): ChatStore {
  return findStore(chatId) ?? createChatStore(chatId, 'latest');
}

/**
 * Patches go on from the latest snapshot, so a chat's store takes every one, also of a request that was overtaken.
 * A chat that was asked for by its session's id has its store under that id until now.
 */
function storeSnapshot({ view, draft }: ChatSnapshot): ChatStore {
  const chat = findStore(view.id) ?? findStore(view.sessionId) ?? createChatStore(view.id, null);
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
