import { createStore, type StoreApi, useStore } from 'zustand';
import type { ChatView } from '#shared/chat';
import { type ChatStore, perChat, useChatStore } from '../chat/chat-store';
import { showSideTab } from '../shell/side-tab';
import { closeDialog } from '../ui/dialog-store';
import { setOfTurn, THIS_TURN } from './scopes';

/** One request to move the focus into the tab. Each click makes a new one. */
export interface ReviewRequest {
  path?: string;
}

interface Review {
  scope: string;
  request: ReviewRequest | null;
}

/** A pane that is hidden and shown again draws the same request, which must not take the focus twice. */
export const progress = new WeakMap<ReviewRequest, 'entered' | 'done'>();

export const reviewOf = perChat((chat): StoreApi<Review> => {
  const store = createStore<Review>(() => ({ scope: THIS_TURN, request: null }));
  // A subagent's report can begin a turn between the click on Review and the list of files.
  holdScope(chat, () => {
    const { request } = store.getState();
    return request !== null && progress.get(request) !== 'done';
  });
  return store;
});

export function useReview(): Review {
  return useStore(reviewOf(useChatStore()));
}

export function newestTurnId({ open, turns }: Pick<ChatView, 'open' | 'turns'>): string | undefined {
  return (open ?? turns.at(-1))?.id;
}

export function chooseScope(chat: ChatStore, scope: string): void {
  reviewOf(chat).setState({ scope, request: null });
}

/** Stays with the turn that is shown when another begins while `isReading`. Gives a function that ends this. */
export function holdScope(chat: ChatStore, isReading: () => boolean): () => void {
  return chat.subscribe((view, before) => {
    const shown = newestTurnId(before);
    if (shown === undefined || shown === newestTurnId(view)) return;
    if (reviewOf(chat).getState().scope === THIS_TURN && isReading())
      reviewOf(chat).setState({ scope: setOfTurn(view.changes.sets, shown)?.id ?? shown });
  });
}

/** Opens the Changes tab at a set, or at one of its files, and moves the focus there. */
export function review(chat: ChatStore, setId: string, path?: string): void {
  const view = chat.getState();
  const set = view.changes.sets.find(({ id }) => id === setId);
  const isNewest = (set?.kind === 'turn' ? set.turnId : setId) === newestTurnId(view);
  closeDialog();
  reviewOf(chat).setState({ scope: isNewest ? THIS_TURN : setId, request: { path } });
  showSideTab(chat, 'changes');
}

/** Opens the tab as it was left. */
export function resumeReview(chat: ChatStore): void {
  reviewOf(chat).setState({ request: {} });
  showSideTab(chat, 'changes');
}
