import { useState } from 'react';
import type { Failure } from '#shared/failure';
import { reportRefusal } from '../refusal';

export interface Change {
  isBusy: boolean;
  failure: Failure | null;
  /** Does nothing while another change is under way. `onDone` runs only if the change was made. */
  make: (change: () => Promise<void>, onDone: () => void) => void;
  forgetFailure: () => void;
}

/** The page is read again after a refusal too, since its cause may be something that Hermes has written. */
export function useChange(refresh: () => Promise<void>): Change {
  const [isBusy, setIsBusy] = useState(false);
  const [failure, setFailure] = useState<Failure | null>(null);
  const run = async (change: () => Promise<void>, onDone: () => void): Promise<void> => {
    setIsBusy(true);
    setFailure(null);
    const refusal = await change().then(() => null, reportRefusal);
    await refresh();
    setIsBusy(false);
    setFailure(refusal);
    if (!refusal) onDone();
  };
  return {
    isBusy,
    failure,
    make: (change, onDone) => void (isBusy || run(change, onDone)),
    forgetFailure: () => setFailure(null),
  };
}
