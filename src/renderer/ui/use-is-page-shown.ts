import { useSyncExternalStore } from 'react';

function subscribe(listener: () => void): () => void {
  document.addEventListener('visibilitychange', listener);
  return () => document.removeEventListener('visibilitychange', listener);
}

/** False while the window is hidden or minimised, when nothing needs to be polled for. */
export function useIsPageShown(): boolean {
  return useSyncExternalStore(subscribe, () => !document.hidden);
}
