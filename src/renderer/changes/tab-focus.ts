import { type RefObject, useEffect, useEffectEvent } from 'react';
import { isTextField } from '../ui/keys';
import { progress, useReview } from './review';

/** The tab takes the focus when it is asked for, and passes it to a file once they are listed, unless it has left. */
export function useRequestedFocus(
  root: RefObject<HTMLElement | null>,
  isLoading: boolean,
  show: (path: string | undefined) => void,
): void {
  const { request } = useReview();
  const showNow = useEffectEvent(show);
  useEffect(() => {
    if (!request || progress.get(request) === 'done') return undefined;
    // After a dialog that closes for the review has given the focus back.
    const timer = setTimeout(() => {
      // A comment that was asked for with it has taken the focus already.
      const isInComment = isTextField(document.activeElement) && root.current?.contains(document.activeElement);
      if (!progress.has(request) && !isInComment) root.current?.focus();
      progress.set(request, isLoading ? 'entered' : 'done');
      if (!isLoading && document.activeElement === root.current) showNow(request.path);
    });
    return () => clearTimeout(timer);
  }, [request, isLoading, root]);
}

/** When what has the focus leaves the page, the row of the cursor takes it, or else the tab. */
export function useKeptFocus(root: RefObject<HTMLElement | null>): void {
  useEffect(() => {
    const tab = root.current;
    if (!tab) return undefined;
    let focused: Element | null = null;
    const note = (): void => void (focused = tab.contains(document.activeElement) ? document.activeElement : null);
    const observer = new MutationObserver(() => {
      if (focused?.isConnected === false && document.activeElement === document.body)
        (tab.querySelector<HTMLElement>('[data-cursor]') ?? tab).focus({ preventScroll: true });
      note();
    });
    observer.observe(tab, { childList: true, subtree: true });
    const stop = new AbortController();
    tab.addEventListener('focusin', note, { signal: stop.signal });
    tab.addEventListener('focusout', () => setTimeout(note), { signal: stop.signal });
    return () => {
      observer.disconnect();
      stop.abort();
    };
  }, [root]);
}
