import type { ReactNode } from 'react';

/** How much of a limit is used. */
export function Room({ used, limit }: { used: number; limit: number }): ReactNode {
  return (
    <span className="memory-room figure" data-over={used > limit}>
      <span className="memory-gauge" aria-hidden>
        <span style={{ width: `${Math.min(100, (100 * used) / limit)}%` }} />
      </span>
      {used.toLocaleString('en')} of {limit.toLocaleString('en')} characters
    </span>
  );
}
