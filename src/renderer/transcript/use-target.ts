import { type RefObject, useEffect, useEffectEvent, useMemo } from 'react';
import { useChat } from '../chat/chat-store';
import { setExpanded } from './expanded';
import { type Target, useFind } from './find-store';
import { type Match, matchesIn, rangesIn } from './matches';
import type { Rows } from './use-rows';

/** Rows around the target are measured as they mount, which moves it. It is put back for this many frames. */
const SETTLING_FRAMES = 12;

function resolve(target: Target | null, { count, rowAt }: Rows): Match | null {
  if (!target || 'rowKey' in target) return target;
  const rows = Array.from({ length: count }, (_, index) => rowAt(index) ?? [])
    .flat()
    .filter(({ turnId }) => turnId === target.turnId);
  const [first] = rows;
  const [match] = target.words === '' ? [] : rows.flatMap((row) => matchesIn(row, target.words));
  return match ?? (first ? { words: '', rowKey: first.key, itemKey: first.key, nth: 0 } : null);
}

/** Brings what find or a search points at into view, opens it, and marks the words. */
export function useTarget(view: RefObject<HTMLElement | null>, rows: Rows, goToRow: (index: number) => void): void {
  const chatId = useChat((chat) => chat.id);
  const target = useFind((find) => find.target);
  const { rowKey, itemKey, nth = 0, words = '' } = useMemo(() => resolve(target, rows), [target, rows]) ?? {};

  const show = useEffectEvent((): void => {
    const item = view.current?.querySelector(`[data-item="${CSS.escape(itemKey ?? '')}"]`);
    if (!item || !view.current) {
      return goToRow(Array.from({ length: rows.count }, (_, index) => rows.keyAt(index)).indexOf(rowKey ?? ''));
    }
    const ranges = words === '' ? [] : rangesIn(item, words);
    const current = ranges[nth] ?? ranges.at(-1);
    CSS.highlights.set('found', new Highlight(...(words === '' ? [] : rangesIn(view.current, words))));
    CSS.highlights.set('found-current', new Highlight(...(current ? [current] : [])));
    if (!current) return item.scrollIntoView({ block: 'center' });
    // Output scrolls within its card, and the card within the transcript.
    for (let box = current.endContainer.parentElement; box && view.current.contains(box); box = box.parentElement) {
      const { top, height } = box.getBoundingClientRect();
      box.scrollTop += current.getBoundingClientRect().top - top - height / 2;
    }
  });

  useEffect(() => {
    if (itemKey === undefined) return undefined;
    setExpanded(chatId, itemKey, true);
    let frames = 0;
    let request = requestAnimationFrame(function again() {
      show();
      if (++frames < SETTLING_FRAMES) request = requestAnimationFrame(again);
    });
    return () => {
      cancelAnimationFrame(request);
      CSS.highlights.clear();
    };
  }, [chatId, target, itemKey, nth, words]);
}
