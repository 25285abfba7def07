import type { ReactNode } from 'react';
import type { Scheduler } from '#shared/jobs';
import { useWindow } from '../../shell/window-store';
import { CopyButton } from '../../ui/CopyButton';
import { FailureCard } from '../../ui/FailureCard';
import type { Answer } from '../../ui/use-answer';

export function schedulerLine({ value, failure }: Answer<Scheduler>): string {
  if (value?.state === 'running') return "Hermes's gateway is running, and fires these jobs on time.";
  if (value?.state === 'elsewhere') return "An outside scheduler, set in Hermes's config, fires these jobs.";
  return value || failure ? 'Prompts that Hermes runs by itself, on a schedule.' : "Looking for Hermes's gateway…";
}

/** Says so when nothing will fire the jobs, and what to do about it. */
export function SchedulerNotice({ answer }: { answer: Answer<Scheduler> }): ReactNode {
  const { value, failure, isStale, retry } = answer;
  const server = useWindow((snapshot) => snapshot.server);
  const again = (
    <button className="button" aria-busy={isStale} onClick={retry}>
      Check again
    </button>
  );
  if (failure) {
    return (
      <FailureCard heading="Could not tell whether a gateway is running to fire these jobs" failure={failure}>
        {again}
      </FailureCard>
    );
  }
  if (value?.state !== 'stopped' && value?.state !== 'stalled') return null;
  const isStopped = value.state === 'stopped';
  const gateway = `hermes${value.profile === 'default' ? '' : ` -p ${value.profile}`} gateway`;
  const command = `${gateway} ${isStopped ? 'install' : 'restart'}`;
  const where = server.kind === 'local' ? 'in a terminal' : `on ${server.name}`;
  return (
    <div className="warning page-section" role="status">
      <strong>
        {isStopped
          ? 'No gateway is running, so no job will fire on its schedule.'
          : "Hermes's gateway is running, but has stopped firing jobs."}
      </strong>
      {server.kind === 'demo' ? (
        <p>The demo has none. Run now plays a scripted run.</p>
      ) : (
        <>
          <p>
            {isStopped
              ? `Run now still works. To install the gateway as a service, run this ${where}:`
              : `To restart it, run this ${where}:`}
          </p>
          <div className="actions">
            <code>{command}</code>
            <CopyButton label="Copy command" text={() => command} />
            <span className="grow" />
            {again}
          </div>
        </>
      )}
    </div>
  );
}
