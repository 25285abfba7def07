import { createStore, useStore } from 'zustand';
import { type ChatStore, perChat, useChatStore } from '../chat/chat-store';

/** A place for the transcript to show: the nth time that the words stand in a row, or a turn that holds them. */
export type Target = { words: string } & ({ rowKey: string; itemKey: string; nth: number } | { turnId: string });

interface Find {
  open: boolean;
  target: Target | null;
}

const findOf = perChat(() => createStore<Find>(() => ({ open: false, target: null })));

/** The element id of the chat's find field. */
export const findFieldId = perChat(() => `find-${crypto.randomUUID()}`);

export function useFind<Value>(select: (find: Find) => Value): Value {
  return useStore(findOf(useChatStore()), select);
}

export function openFind(chat: ChatStore): void {
  findOf(chat).setState({ open: true });
  document.querySelector<HTMLInputElement>(`#${findFieldId(chat)}`)?.select();
}

export function closeFind(chat: ChatStore): void {
  findOf(chat).setState({ open: false, target: null });
}

export function setTarget(chat: ChatStore, target: Target | null): void {
  findOf(chat).setState({ target });
}

export function landOn(chat: ChatStore, turnId: string, words: string): void {
  setTarget(chat, { turnId, words });
}
