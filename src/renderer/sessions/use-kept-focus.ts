import { type FocusEvent, useEffect, useRef } from 'react';
import { useDialog } from '../ui/dialog-store';
import { isInPopup } from '../ui/keys';
import { SEARCH_ID } from './navigation';

interface Place {
  list: Element;
  /** What had the focus: a row, or a control beside the rows. */
  holder: Element;
  chatId: string | undefined;
  index: number;
}

const rowsIn = (list: Element): HTMLElement[] => [...list.querySelectorAll<HTMLElement>('.session')];

/**
 * When the row with the focus leaves the list or moves in it, the focus goes to the same chat or to the one in its
 * place, and not to the top of the page. Gives the list's `onFocus`.
 */
export function useKeptFocus(): (event: FocusEvent) => void {
  const last = useRef<Place | null>(null);
  // A dialog that closes may have no row left to give the focus back to.
  const hasDialog = useDialog(({ dialog }) => dialog !== null);
  useEffect(() => {
    if (!last.current || last.current.holder.isConnected || hasDialog || isInPopup(document.activeElement)) return;
    const { list, chatId, index } = last.current;
    last.current = null;
    if (document.activeElement !== document.body) return;
    const rows = rowsIn(list);
    const next = rows.find(({ dataset }) => dataset.chat === chatId) ?? rows[index] ?? rows.at(-1);
    (next?.querySelector('button') ?? document.getElementById(SEARCH_ID))?.focus();
  });
  return ({ currentTarget: list, target }) => {
    // A row's menu is drawn outside the list.
    if (!list.contains(target)) return;
    const rows = rowsIn(list);
    const row = rows.find((each) => each.contains(target));
    last.current = row
      ? { list, holder: row, chatId: row.dataset.chat, index: rows.indexOf(row) }
      : { chatId: undefined, index: 0, ...last.current, list, holder: target };
  };
}
