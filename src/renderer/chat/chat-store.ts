import { createContext, use } from 'react';
import { createStore, type StoreApi, useStore } from 'zustand';
import { NO_CHANGES } from '#shared/changes';
import { type ChatView, NO_ABILITIES, NO_SESSION_FACTS } from '#shared/chat';
import { NO_WORK } from '#shared/work';

/** One chat, as the main process last told it. */
export type ChatStore = StoreApi<ChatView>;

/** The chat that the components below draw and act on. Outside a chat's own pane, that is the focused one. */
export const ChatContext = createContext<ChatStore | null>(null);

export function useChatStore(): ChatStore {
  const chat = use(ChatContext);
  if (!chat) throw new Error('A part of a chat was drawn outside a ChatContext.');
  return chat;
}

export function useChat<Value>(select: (view: ChatView) => Value): Value {
  return useStore(useChatStore(), select);
}

/** Gives each chat a value of its own, made at first use and dropped with the chat's store. */
export function perChat<Value>(make: (chat: ChatStore) => Value): (chat: ChatStore) => Value {
  const values = new WeakMap<ChatStore, Value>();
  return (chat) => {
    const value = values.get(chat) ?? make(chat);
    values.set(chat, value);
    return value;
  };
}

/** What a chat's stores have in common from one visit to the next. */
const identities = new WeakMap<ChatStore, object>();

function identityOf(chat: ChatStore): object {
  const identity = identities.get(chat) ?? {};
  identities.set(chat, identity);
  return identity;
}

/** Like `perChat`, for a value that is still there when the user comes back to a chat that was kept. */
export function acrossVisits<Value>(make: () => Value): (chat: ChatStore) => Value {
  const values = new WeakMap<object, Value>();
  return (chat) => {
    const value = values.get(identityOf(chat)) ?? make();
    values.set(identityOf(chat), value);
    return value;
  };
}

/** A store with the same view, and none of the listeners and `perChat` values of the visit that has ended. */
export function storeForNextVisit(chat: ChatStore): ChatStore {
  const view = chat.getState();
  const next = createStore<ChatView>(() => view);
  identities.set(next, identityOf(chat));
  return next;
}

/** It holds an empty view from the click until the real one comes, so that the next key already goes to this chat. */
export function createChatStore(id: string, loading: 'latest' | null): ChatStore {
  return createStore<ChatView>(() => ({
    id,
    sessionId: null,
    title: null,
    folder: null,
    source: '',
    isDeleted: false,
    copy: null,
    editing: null,
    activity: 'idle',
    can: { ...NO_ABILITIES, send: true, attachImages: true },
    agent: { type: 'none' },
    stoppingSince: null,
    outbox: [],
    requests: [],
    questions: [],
    session: NO_SESSION_FACTS,
    history: { hasEarlier: false, loading, failure: null, cachedAt: null },
    work: NO_WORK,
    changes: NO_CHANGES,
    notice: null,
    turns: [],
    open: null,
  }));
}

export function isBlank({ sessionId, turns, open, outbox, history }: ChatView): boolean {
  return sessionId === null && turns.length === 0 && !open && outbox.length === 0 && history.loading === null;
}
