import { create } from 'zustand';

export interface Selection {
  chatIds: string[];
  /** The chat from which a range is measured. */
  anchor: string | null;
}

export const useSelection = create<Selection>(() => ({ chatIds: [], anchor: null }));

export function toggled({ chatIds }: Selection, chatId: string): Selection {
  const others = chatIds.filter((id) => id !== chatId);
  return { chatIds: others.length < chatIds.length ? others : [...others, chatId], anchor: chatId };
}

/** The chats from the anchor to `to`. `start` stands in for an anchor that is not in the list. */
export function extended({ anchor }: Selection, order: string[], start: string, to: string): Selection {
  const from = [anchor, start].find((id) => id !== null && order.includes(id)) ?? to;
  const ends = [order.indexOf(from), order.indexOf(to)];
  return { chatIds: order.slice(Math.min(...ends), Math.max(...ends) + 1), anchor: from };
}

export function toggleSelected(chatId: string): void {
  useSelection.setState((selection) => toggled(selection, chatId));
}

export function selectOnly(chatIds: string[]): void {
  useSelection.setState({ chatIds, anchor: null });
}

export function deselect(gone: string[]): void {
  useSelection.setState(({ chatIds }) => ({ chatIds: chatIds.filter((id) => !gone.includes(id)) }));
}
