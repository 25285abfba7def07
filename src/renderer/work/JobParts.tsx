import './work.css';
import { Check, CircleAlert, CircleHelp, CircleSlash, LoaderCircle, type LucideIcon, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Subagent, WorkRef, WorkState } from '#shared/work';
import { formatElapsed } from '../ui/clock';
import { Elapsed } from '../ui/Elapsed';
import { attempt } from '../ui/toast-store';
import { callWork } from './calls';

const ICONS: Record<WorkState | 'waiting', LucideIcon> = {
  waiting: CircleAlert,
  running: LoaderCircle,
  done: Check,
  failed: X,
  stopped: CircleSlash,
  unknown: CircleHelp,
};

export function StateIcon({ state }: { state: keyof typeof ICONS }): ReactNode {
  const Icon = ICONS[state];
  return <Icon className={state === 'running' ? 'job-icon spinner' : 'job-icon'} data-state={state} />;
}

export function TimeTaken({ job }: { job: Pick<Subagent, 'state' | 'startedAt' | 'endedAt'> }): ReactNode {
  const { state, startedAt, endedAt } = job;
  if (state === 'running') return <Elapsed since={startedAt} />;
  return endedAt !== null && <span className="figure">{formatElapsed(endedAt - startedAt)}</span>;
}

/** It is not called Stop, which is the turn's. */
export function EndButton({ name, ...job }: WorkRef & { chatId: string; name: string }): ReactNode {
  return (
    <button
      type="button"
      className="button job-end"
      aria-label={`End ${name}`}
      onClick={() => attempt(callWork('work.end', job))}
    >
      End
    </button>
  );
}
