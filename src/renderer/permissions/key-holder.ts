import { useLayoutEffect } from 'react';
import { createStore, useStore } from 'zustand';
import type { ChatView } from '#shared/chat';
import { perChat, useChat, useChatStore } from '../chat/chat-store';

export type SheetKind = 'permission' | 'question';

const IS_WAITING: Record<SheetKind, (view: ChatView) => boolean> = {
  permission: ({ requests }) => requests.some(({ expired }) => !expired),
  question: ({ questions }) => questions.length > 0,
};

const lastHolder = perChat(() => createStore<SheetKind>(() => 'permission'));

/**
 * Whether digits go to this sheet, and a way to claim them. The sheet that came first keeps them until the user moves
 * into the other, so that a digit meant for a question never allows a command that has just appeared.
 */
export function useHoldsKeys(kind: SheetKind): [holdsKeys: boolean, claim: () => void] {
  const holder = lastHolder(useChatStore());
  const last = useStore(holder);
  const holdsKeys = useChat((view) => IS_WAITING[kind](view) && (last === kind || !IS_WAITING[last](view)));
  useLayoutEffect(() => {
    if (holdsKeys) holder.setState(kind, true);
  }, [holder, kind, holdsKeys]);
  return [holdsKeys, () => holder.setState(kind, true)];
}
