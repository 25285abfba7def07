import type { Virtualizer } from '@tanstack/react-virtual';
import { useLayoutEffect, useRef } from 'react';
import type { Follower } from './follower';
import type { Rows } from './use-rows';

/**
 * Measures changed rows and scrolls to their end before they are painted. Left to the observers, a chunk takes three
 * frames: one for its words, one for the list's new height, and one for the rows that the scroll brings or takes.
 */
export function useFollowBeforePaint(
  list: Virtualizer<HTMLDivElement, HTMLDivElement>,
  { rowAt }: Rows,
  follower: Follower,
): void {
  const isBehind = useRef(false);
  const height = list.getTotalSize();
  useLayoutEffect(() => {
    if (!follower.isFollowing) return;
    isBehind.current = true;
    const sizes = [...list.elementsCache.values()]
      .filter((row) => row.isConnected)
      .map((row) => ({ index: list.indexFromElement(row), size: Math.round(row.getBoundingClientRect().height) }));
    for (const { index, size } of sizes) list.resizeItem(index, size);
  }, [list, rowAt, follower]);
  // A changed size makes the list render once more. The follower must see both heights: if the first is shorter, the
  // browser has pulled the view up, which it would take for the reader's doing.
  useLayoutEffect(() => {
    if (!isBehind.current) return;
    isBehind.current = list.getTotalSize() !== height;
    follower.keepUp();
  });
}
