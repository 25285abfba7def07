import { type RefObject, useEffect, useEffectEvent, useMemo } from 'react';
import { useChatStore } from '../chat/chat-store';
import { setExpanded } from './expanded';
import { type Match, setFound, type Target, useFind } from './find-store';
import { showWork } from './folds';
import { markFound } from './marks';
import { findablesIn, matchesIn, rangesIn } from './matches';
import type { Row } from './rows';
import { indexOfRow, type Rows } from './use-rows';

/** Rows around the target are measured as they mount, which moves it. It is put back for this many frames. */
const SETTLING_FRAMES = 12;

interface Scroller {
  /** Stops keeping to the end. */
  hold: () => void;
  goToRow: (index: number) => void;
}

/** Of a turn's matches, one that can be shown without unfolding comes first. */
function resolve(target: Target | null, unfolded: () => Row[]): Match | null {
  if (!target || 'rowKey' in target) return target;
  const { turnId, words, itemKey } = target;
  const rows = unfolded().filter((row) => row.turnId === turnId);
  const matches = words === '' ? [] : rows.flatMap((row) => matchesIn(row, words));
  const places = rows.flatMap((row) =>
    findablesIn(row).map((item) => ({ ...item, turnId, rowKey: row.key, words: '', nth: 0 })),
  );
  const place = places.find((item) => (itemKey === undefined ? !item.isWork : item.itemKey === itemKey));
  return matches.find(({ isWork }) => !isWork) ?? matches[0] ?? place ?? places[0] ?? null;
}

/** Brings what find or a search points at into view, opens it, and marks the words. */
export function useTarget(view: RefObject<HTMLElement | null>, rows: Rows, scroller: Scroller): void {
  const chat = useChatStore();
  const target = useFind((find) => find.target);
  const match = useMemo(() => resolve(target, rows.unfolded), [target, rows.unfolded]);
  const { turnId, rowKey, itemKey, isWork, nth = 0, words = '' } = match ?? {};

  const findItem = useEffectEvent(() => view.current?.querySelector(`[data-item="${CSS.escape(itemKey ?? '')}"]`));

  /** Gives the range of the match itself. */
  const mark = useEffectEvent((): Range | undefined => {
    if (words === '' || !view.current) return undefined;
    const item = findItem();
    const ranges = item ? rangesIn(item, words) : [];
    const current = ranges[nth] ?? ranges.at(-1);
    markFound(chat, { all: rangesIn(view.current, words), current: current ? [current] : [] });
    return current;
  });

  const show = useEffectEvent((): void => {
    const item = findItem();
    scroller.hold();
    if (!item || !view.current) return scroller.goToRow(indexOfRow(rows, rowKey ?? ''));
    const current = mark();
    if (!current) return item.scrollIntoView({ block: 'center' });
    // Output scrolls within its card, and the card within the transcript.
    for (let box = current.endContainer.parentElement; box && view.current.contains(box); box = box.parentElement) {
      const { top, height } = box.getBoundingClientRect();
      box.scrollTop += current.getBoundingClientRect().top - top - height / 2;
    }
  });

  useEffect(() => {
    if (turnId === undefined || itemKey === undefined || !view.current) return undefined;
    if (isWork) showWork(chat, turnId, 0);
    // With no words to show, a turn's first item is only scrolled to.
    if (words !== '') setExpanded(chat.getState().id, itemKey, true);
    setFound(chat, { itemKey, words });

    let request = 0;
    const settle = (frames: number): void => {
      cancelAnimationFrame(request);
      request = requestAnimationFrame(() => {
        show();
        if (frames > 1) settle(frames - 1);
      });
    };
    settle(SETTLING_FRAMES);
    // A step's content comes later than the step, and colouring replaces the text that was marked.
    let load: 'none' | 'waiting' | 'done' = 'none';
    const changes = new MutationObserver(() => {
      mark();
      const isBusy = Boolean(findItem()?.querySelector('[aria-busy=true]'));
      if (load === 'none' && isBusy) load = 'waiting';
      if (load !== 'waiting' || isBusy) return;
      load = 'done';
      settle(SETTLING_FRAMES);
    });
    changes.observe(view.current, { subtree: true, childList: true, attributeFilter: ['aria-busy'] });
    return () => {
      cancelAnimationFrame(request);
      changes.disconnect();
      markFound(chat, null);
      setFound(chat, null);
    };
  }, [chat, view, target, turnId, itemKey, isWork, nth, words]);
}
