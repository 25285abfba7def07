import '../output/output.css';
import type { ReactNode } from 'react';

/** A count of none is left out. */
export function LineCounts({ added, removed }: { added: number; removed: number }): ReactNode {
  if (added + removed === 0) return null;
  return (
    <span className="diff-stat figure">
      {added > 0 && <span className="diff-added">+{added.toLocaleString('en')}</span>}{' '}
      {removed > 0 && <span className="diff-removed">−{removed.toLocaleString('en')}</span>}
    </span>
  );
}
