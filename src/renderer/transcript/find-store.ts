import { createStore, useStore } from 'zustand';
import { type ChatStore, perChat, useChatStore } from '../chat/chat-store';
import { setMode } from '../terminal/terminal-store';

/** The nth time that the words stand in one item. */
export interface Match {
  turnId: string;
  rowKey: string;
  itemKey: string;
  /** Whether the item is inside its turn's fold. */
  isWork: boolean;
  words: string;
  nth: number;
}

/** A place for the transcript to show: a match, or a turn with the words or the item to look for in it. */
export type Target = Match | { turnId: string; words: string; itemKey?: string };

interface Find {
  open: boolean;
  target: Target | null;
  /** What the target came to. */
  found: Pick<Match, 'itemKey' | 'words'> | null;
}

const findOf = perChat(() => createStore<Find>(() => ({ open: false, target: null, found: null })));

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

export function setFound(chat: ChatStore, found: Find['found']): void {
  findOf(chat).setState({ found });
}

/** Set while a search has landed in this item. */
export function useFoundWords(itemKey: string): string | undefined {
  return useFind(({ found }) => (found?.itemKey === itemKey && found.words !== '' ? found.words : undefined));
}

export function landOn(chat: ChatStore, turnId: string, words: string): void {
  setMode('chat', chat);
  setTarget(chat, { turnId, words });
}
