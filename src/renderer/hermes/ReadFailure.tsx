import type { ReactNode } from 'react';
import type { Failure } from '#shared/failure';
import { FailureCard } from '../ui/FailureCard';

export function ReadFailure({ failure, onRetry }: { failure: Failure; onRetry: () => unknown }): ReactNode {
  return (
    <FailureCard failure={failure}>
      <button type="button" className="button" onClick={onRetry}>
        Try again
      </button>
    </FailureCard>
  );
}
