import { create } from 'zustand';
import type { Choice } from '#shared/chat';
import { type Failure, toFailure } from '#shared/failure';
import type { choiceCalls } from '#shared/ipc/choices';
import { caller } from '../bridge';

export const callChoices = caller<typeof choiceCalls>();

interface State {
  /** Null where Hermes has listed none. */
  models: Choice[] | null;
  isSearching: boolean;
  failure: Failure | null;
}

/** The models of every provider in this window's profile. */
export const useInventory = create<State>(() => ({ models: null, isSearching: false, failure: null }));

let latestSearch = 0;

/** Shows the stored list at once, and asks Hermes if that is out of date or `isForced`. */
export async function loadInventory(isForced = false): Promise<void> {
  const search = ++latestSearch;
  const show = (state: Partial<State>): void => {
    if (search === latestSearch) useInventory.setState(state);
  };
  try {
    const known = await callChoices('choices.knownModels', undefined);
    const isSearching = isForced || !known || known.isStale;
    show({ models: known?.models ?? null, isSearching, failure: null });
    if (!isSearching) return;
    const found = await callChoices('choices.findModels', { refresh: isForced });
    show({ models: found?.models ?? null, isSearching: false });
  } catch (error) {
    show({ isSearching: false, failure: toFailure(error) });
  }
}
