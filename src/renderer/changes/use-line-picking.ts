import {
  type DOMAttributes,
  type MouseEvent,
  type PointerEvent,
  useEffectEvent,
  useLayoutEffect,
  useState,
} from 'react';
import type { Side } from './comparison';
import { rowIndexOf, sideOf } from './copy-lines';
import type { Layout } from './layout';
import type { RowActions } from './row-actions';
import type { CursorState } from './use-cursor';

/** The list's handlers for a click, a Shift-click or a drag on line numbers, each of which ends in a comment. */
export function useLinePicking(
  layout: Layout,
  cursor: CursorState,
  actions: RowActions,
  side: Side | null,
): DOMAttributes<HTMLElement> {
  const [isDragging, setIsDragging] = useState(false);
  const onPointerDown = (event: PointerEvent): void => {
    const at = sideOf(event.target);
    if (at) cursor.setSide(at);
    if (event.button !== 0 || !isNumber(event.target)) return;
    event.preventDefault();
    getSelection()?.removeAllRanges();
    cursor.moveTo(rowIndexOf(event.target), { extend: event.shiftKey });
    setIsDragging(true);
  };
  const onPointerOver = ({ target }: PointerEvent): void => {
    const row = isDragging ? layout.rows[rowIndexOf(target)] : undefined;
    if (row?.type === 'line' && row.file === layout.rows[cursor.picked?.anchor ?? -1]?.file)
      cursor.moveTo(rowIndexOf(target), { extend: true });
  };
  const endDrag = useEffectEvent(() => {
    setIsDragging(false);
    if (cursor.picked) actions.comment(cursor.picked.anchor, cursor.picked.head, side);
  });
  useLayoutEffect(() => {
    if (!isDragging) return undefined;
    const stop = new AbortController();
    addEventListener('pointerup', () => endDrag(), { signal: stop.signal });
    addEventListener('pointercancel', () => setIsDragging(false), { signal: stop.signal });
    return () => stop.abort();
  }, [isDragging]);
  // A screen reader clicks with no pointer.
  const onClick = ({ target, detail }: MouseEvent): void => {
    if (detail === 0 && isNumber(target)) actions.comment(rowIndexOf(target), rowIndexOf(target), sideOf(target));
  };
  return { onPointerDown, onPointerOver, onClick };
}

function isNumber(target: EventTarget): boolean {
  return target instanceof Element && target.matches('button.change-number');
}
