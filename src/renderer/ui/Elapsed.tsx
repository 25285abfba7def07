import type { ReactNode } from 'react';
import { formatElapsed, useNow } from './clock';

/** The timer role keeps a screen reader from reading out each tick. */
export function Elapsed({ since }: { since: number }): ReactNode {
  return (
    <span role="timer" className="figure">
      {formatElapsed(useNow() - since)}
    </span>
  );
}
