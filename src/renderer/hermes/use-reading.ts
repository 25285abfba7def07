import { useEffect, useState } from 'react';
import { type Failure, toFailure } from '#shared/failure';

export interface Reading<Value> {
  /** The last one stays when a later read fails, and with it whatever is being edited. */
  value?: Value;
  failure?: Failure;
  /** Settles once the answer is shown. It never rejects. */
  refresh: () => Promise<void>;
  show: (value: Value) => void;
}

/**
 * Reads when mounted, and again when the window gets the focus, since Hermes or an editor may have written. It
 * keeps to the functions that it was first given.
 */
export function useReading<Value>(
  read: () => Promise<Value>,
  merge = (fresh: Value, _last: Value | undefined): Value => fresh,
): Reading<Value> {
  const [state, setState] = useState<{ value?: Value; failure?: Failure }>({});
  const show = (fresh: Value): void => setState(({ value }) => ({ value: merge(fresh, value) }));
  const [refresh] = useState(
    () => () => read().then(show, (error: unknown) => setState(({ value }) => ({ value, failure: toFailure(error) }))),
  );
  useEffect(() => {
    const readAgain = (): void => void refresh();
    readAgain();
    addEventListener('focus', readAgain);
    return () => removeEventListener('focus', readAgain);
  }, [refresh]);
  return { ...state, refresh, show };
}
