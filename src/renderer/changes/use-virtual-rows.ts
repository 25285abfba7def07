import {
  defaultRangeExtractor,
  type Range,
  useVirtualizer,
  type VirtualItem,
  type Virtualizer,
} from '@tanstack/react-virtual';
import { type RefObject, useLayoutEffect, useState } from 'react';
import type { Layout } from './layout';
import { estimatedSize } from './row-sizes';

export type RowVirtualizer = Virtualizer<HTMLElement, HTMLElement>;

/**
 * Keeps what the reader looks at where it is when rows come and go above it. The virtualizer's own anchor is the top
 * row, which here is often the very one that goes: the room held for a file that was not read yet.
 */
class PlaceKeeper {
  #drawn: { layout: Layout; items: VirtualItem[] } | null = null;
  #hasMoved = false;

  /** While rendering, so that the right rows are drawn for the new offset at once. */
  adjust(virtualizer: RowVirtualizer, layout: Layout, cursorKey: string | undefined): void {
    const [drawn, view] = [this.#drawn, virtualizer.scrollElement];
    if (!drawn || drawn.layout === layout || !view) return;
    const { scrollTop, clientHeight, scrollHeight } = view;
    const keyOf = ({ index }: VirtualItem): string => drawn.layout.rows[index]?.key ?? '';
    const staying = drawn.items.filter(
      (item) => item.end > scrollTop && item.start < scrollTop + clientHeight && layout.indexOf(keyOf(item)) >= 0,
    );
    const line = staying.find(({ index }) => drawn.layout.rows[index]?.type === 'line');
    // The end stays in view while the files above it are read.
    const seen = scrollTop + clientHeight >= scrollHeight - 1 ? staying.at(-1) : (line ?? staying[0]);
    const anchor = staying.find((item) => keyOf(item) === cursorKey) ?? (scrollTop > 0 ? seen : undefined);
    virtualizer.getTotalSize();
    const start = anchor && virtualizer.measurementsCache[layout.indexOf(keyOf(anchor))]?.start;
    if (!anchor || start === undefined || start === anchor.start) return;
    virtualizer.scrollOffset = Math.max(0, scrollTop + start - anchor.start);
    this.#hasMoved = true;
  }

  commit(virtualizer: RowVirtualizer, layout: Layout, items: VirtualItem[]): void {
    if (this.#hasMoved) virtualizer.scrollElement?.scrollTo({ top: virtualizer.scrollOffset ?? 0 });
    this.#hasMoved = false;
    this.#drawn = { layout, items };
  }
}

/** The rows to draw: those near the view, the pinned ones wherever they are, and the header of each one's file. */
export function useVirtualRows(
  view: RefObject<HTMLElement | null>,
  layout: Layout,
  cursorKey: string | undefined,
  pinned: number[],
): { virtualizer: RowVirtualizer; items: VirtualItem[] } {
  const [keeper] = useState(() => new PlaceKeeper());
  const virtualizer = useVirtualizer<HTMLElement, HTMLElement>({
    count: layout.rows.length,
    getScrollElement: () => view.current,
    getItemKey: layout.idOf,
    estimateSize: (index) => estimatedSize(layout.rows[index]),
    overscan: 15,
    rangeExtractor: (range: Range) => {
      const wanted = [...defaultRangeExtractor(range), ...pinned.filter((index) => index >= 0)];
      return [...new Set(wanted.flatMap((index) => [layout.boundsOf(index)[0], index]))].sort((a, b) => a - b);
    },
  });
  keeper.adjust(virtualizer, layout, cursorKey);
  const items = virtualizer.getVirtualItems();
  useLayoutEffect(() => keeper.commit(virtualizer, layout, items));
  return { virtualizer, items };
}

/** Brings a drawn row into view. A header is stuck to the top, so it is its file that must move. */
export function reveal(virtualizer: RowVirtualizer, row: HTMLElement, toTop: boolean): void {
  const view = virtualizer.scrollElement;
  const file = row.dataset.type === 'header' ? row.parentElement : null;
  if (!view) return;
  const isStuck = file !== null && file.getBoundingClientRect().top < view.getBoundingClientRect().top;
  if (toTop || isStuck) (file ?? row).scrollIntoView({ block: 'start' });
  else row.scrollIntoView({ block: row.offsetHeight > view.clientHeight ? 'start' : 'nearest' });
  virtualizer.scrollOffset = view.scrollTop;
}
