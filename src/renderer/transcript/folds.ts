import { createStore, useStore } from 'zustand';
import type { Turn } from '#shared/transcript/model';
import { acrossVisits, type ChatStore, useChatStore } from '../chat/chat-store';
import { FOLDED, shownByDefault } from './turn-work';

/** A turn that shows more or less of its work than by default. */
interface Fold {
  /** The first part that shows. */
  from: number;
  /** False where it only keeps still for a reader. */
  isChosen: boolean;
}

export type Folds = ReadonlyMap<string, Fold>;

const foldsOf = acrossVisits(() => createStore<Folds>(() => new Map()));

export function useFolds(): Folds {
  return useStore(foldsOf(useChatStore()));
}

function setFold(chat: ChatStore, turnId: string, fold: Fold | null): void {
  const folds = new Map(foldsOf(chat).getState());
  if (fold) folds.set(turnId, fold);
  else if (!folds.delete(turnId)) return;
  foldsOf(chat).setState(folds, true);
}

export function showWork(chat: ChatStore, turnId: string, from: number): void {
  setFold(chat, turnId, { from, isChosen: true });
}

/** Tells whether the reader unfolded or folded a turn, until the returned function is called. */
export function onFoldChosen(chat: ChatStore, listener: (isOpened: boolean) => void): () => void {
  return foldsOf(chat).subscribe((now, before) => {
    const [, fold] = now.entries().find(([turnId, each]) => each !== before.get(turnId)) ?? [];
    if (fold?.isChosen) listener(fold.from !== FOLDED);
  });
}

/**
 * Until the returned function is called, a running turn that is being read hides no more of its work, and does not
 * fold at its end. This runs before React draws the change, so `isBeingRead` sees what the reader sees.
 */
export function holdFoldsWhileRead(chat: ChatStore, isBeingRead: (turnId: string) => boolean): () => void {
  const stop = chat.subscribe(({ open }, { open: before }) => {
    if (!before || !mayHideMore(before, open)) return;
    const fold = foldsOf(chat).getState().get(before.id);
    if (fold?.isChosen) return;
    if (!isBeingRead(before.id)) setFold(chat, before.id, null);
    else if (!fold) setFold(chat, before.id, { from: shownByDefault(before), isChosen: false });
  });
  return () => {
    stop();
    for (const [turnId, { isChosen }] of foldsOf(chat).getState()) if (!isChosen) setFold(chat, turnId, null);
  };
}

/** False for a chunk of text, which is most changes. */
function mayHideMore(before: Turn, now: Turn | null): boolean {
  if (now?.id !== before.id || now.outcome !== before.outcome) return true;
  return now.parts.some(
    (part, index) => part !== before.parts[index] && (part.type === 'tool' || !before.parts[index]),
  );
}
