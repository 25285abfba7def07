import { create } from 'zustand';

/** A place for the transcript to show: the nth time that the words stand in a row, or a turn that holds them. */
export type Target = { words: string } & ({ rowKey: string; itemKey: string; nth: number } | { turnId: string });

export const FIND_ID = 'find';

export const useFind = create<{ open: boolean; target: Target | null }>(() => ({ open: false, target: null }));

export function openFind(): void {
  useFind.setState({ open: true });
  document.querySelector<HTMLInputElement>(`#${FIND_ID}`)?.select();
}

export function closeFind(): void {
  useFind.setState({ open: false, target: null });
}

export function landOn(turnId: string, words: string): void {
  useFind.setState({ target: { turnId, words } });
}
