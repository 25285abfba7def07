import { useSyncExternalStore } from 'react';

const DARK = '(prefers-color-scheme: dark)';

function subscribe(onChange: () => void): () => void {
  const query = matchMedia(DARK);
  query.addEventListener('change', onChange);
  return () => query.removeEventListener('change', onChange);
}

/** For what draws its own colours and cannot use the tokens. */
export function useDarkScheme(): boolean {
  return useSyncExternalStore(subscribe, () => matchMedia(DARK).matches);
}
