import { type ReactNode, useState } from 'react';
import type { Job } from '#shared/jobs';
import { formatMoment } from '../../ui/clock';
import { FailureCard } from '../../ui/FailureCard';
import { useAnswer } from '../../ui/use-answer';
import { leaveForChat } from '../leave-for-chat';
import { callScheduled } from './job-store';

export function LastRun({ id, run }: { id: string; run: NonNullable<Job['lastRun']> }): ReactNode {
  const [showsOutput, setShowsOutput] = useState(false);
  const answer = useAnswer(`${id} ${run.at}`, () => callScheduled('scheduled.result', { id, endedAt: run.at }));
  const { sessionId, output } = (!answer.isStale && answer.value) || {};
  return (
    <>
      <div className="job-run">
        <span>
          {formatMoment(run.at)} · <span data-succeeded={run.succeeded}>{run.succeeded ? 'Succeeded' : 'Failed'}</span>
        </span>
        {sessionId && (
          <button className="link-button" onClick={() => leaveForChat(sessionId)}>
            Open chat
          </button>
        )}
        {output && (
          <button className="link-button" aria-expanded={showsOutput} onClick={() => setShowsOutput(!showsOutput)}>
            {showsOutput ? 'Hide output' : 'Show output'}
          </button>
        )}
      </div>
      {run.error && <p className="job-error">{run.error}</p>}
      {run.deliveryError && <p className="job-error">Its answer was not delivered: {run.deliveryError}</p>}
      {answer.failure && <FailureCard heading="Could not read that run" failure={answer.failure} />}
      {showsOutput && output && (
        <pre className="well job-report" tabIndex={0}>
          {output}
        </pre>
      )}
    </>
  );
}
