import { Activity, ChevronUp, ListChecks, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { create, createStore, useStore } from 'zustand';
import { progressOf } from '#shared/plan';
import { isRunning } from '#shared/work';
import { perChat, useChat, useChatStore } from '../chat/chat-store';
import { focusComposer } from '../composer/focus';
import { IconButton } from '../ui/IconButton';
import { JobList } from './JobList';
import { summarize } from './labels';
import { PlanList } from './PlanList';

interface Dismissed {
  /** The ids of ended processes that the user has put away. */
  processes?: string[];
  /** The plan that the user has put away, as JSON. It comes back when the model changes it. */
  plan?: string;
}

/** By session, since a chat's store is dropped when another chat is shown. */
const useDismissed = create<Record<string, Dismissed>>(() => ({}));

const trayOf = perChat(() => createStore(() => ({ open: false })));

/**
 * The plan's current step, and what goes on beside the chat's turns. A plan that was left unfinished stays until it is
 * dismissed, and so does a process that has ended, for its output.
 */
export function WorkTray(): ReactNode {
  const chat = useChatStore();
  const tray = trayOf(chat);
  const { open } = useStore(tray);
  const key = useChat(({ id, sessionId }) => sessionId ?? id);
  const dismissed = useDismissed((all) => all[key]);
  const work = useChat((view) => view.work);
  const plan = useChat((view) => view.session.plan);
  const isAtRest = useChat(({ activity, open: turn }) => !turn && (activity === 'idle' || activity === 'failed'));
  const isPaused = isAtRest && !work.isRunning;
  const progress = JSON.stringify(plan) === dismissed?.plan ? null : progressOf(plan);
  const subagents = work.subagents.filter(isRunning);
  const processes = work.processes.filter(({ id }) => !dismissed?.processes?.includes(id));
  const hasJobs = subagents.length + processes.length > 0;
  if (!progress && !hasJobs) return null;

  const dismiss = (change: Dismissed): void => {
    useDismissed.setState({ [key]: { ...dismissed, ...change } });
    focusComposer(chat);
  };
  const ended = work.processes.filter((process) => !isRunning(process)).map(({ id }) => id);
  const Icon = progress ? ListChecks : Activity;
  return (
    <section className="work-tray" aria-label="Plan and work in the background">
      <header>
        <button type="button" className="job-open" aria-expanded={open} onClick={() => tray.setState({ open: !open })}>
          <Icon className="job-icon" />
          <span className="job-name clipped" dir="auto">
            {progress?.current.text ?? 'In the background'}
          </span>{' '}
          {progress && (
            <span className="figure">
              {progress.place} of {progress.total}
              {isPaused && ' · Not finished'}
            </span>
          )}{' '}
          <span className="job-news clipped">{summarize({ subagents, processes })}</span>
          <ChevronUp className="job-icon" />
        </button>
        {processes.every(isRunning) ? (
          progress &&
          isPaused && (
            <IconButton label="Dismiss the plan" icon={X} onClick={() => dismiss({ plan: JSON.stringify(plan) })} />
          )
        ) : (
          <IconButton label="Dismiss ended processes" icon={X} onClick={() => dismiss({ processes: ended })} />
        )}
      </header>
      {open && (
        <div className="tray-lists" tabIndex={0}>
          {progress && <PlanList plan={plan} />}
          {hasJobs && <JobList subagents={subagents} processes={processes} />}
        </div>
      )}
    </section>
  );
}
