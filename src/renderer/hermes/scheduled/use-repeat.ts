import { type RefObject, useEffect, useEffectEvent } from 'react';

/** Repeats the work for as long as the element can be seen. A page stays mounted behind another tab. */
export function useRepeat(element: RefObject<HTMLElement | null>, everyMs: number, work: () => void): void {
  const tick = useEffectEvent(() => {
    if (!document.hidden && element.current?.checkVisibility()) work();
  });
  useEffect(() => {
    const timer = setInterval(tick, everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
}
