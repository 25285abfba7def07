import { Activity, ChevronUp, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { createStore, useStore } from 'zustand';
import { isRunning } from '#shared/work';
import { perChat, useChat, useChatStore } from '../chat/chat-store';
import { IconButton } from '../ui/IconButton';
import { summarize } from './labels';
import { ProcessLine } from './ProcessLine';
import { SubagentLine } from './SubagentLine';

/** `dismissed` has the ids of ended processes that the user has put away. */
const trayOf = perChat(() =>
  createStore<{ open: boolean; dismissed: string[] }>(() => ({ open: false, dismissed: [] })),
);

/** What goes on beside the chat's turns. A process that has ended stays, for its output, until it is dismissed. */
export function WorkTray(): ReactNode {
  const tray = trayOf(useChatStore());
  const { open, dismissed } = useStore(tray);
  const work = useChat((view) => view.work);
  const subagents = work.subagents.filter(isRunning);
  const processes = work.processes.filter(({ id }) => !dismissed.includes(id));
  if (subagents.length + processes.length === 0) return null;
  const ended = work.processes.filter((process) => !isRunning(process)).map(({ id }) => id);
  return (
    <section className="work-tray" aria-label="In the background">
      <header>
        <button type="button" className="job-open" aria-expanded={open} onClick={() => tray.setState({ open: !open })}>
          <Activity className="job-icon" />
          <span className="job-name clipped">In the background</span>
          <span className="job-news clipped">{summarize({ subagents, processes })}</span>
          <ChevronUp className="job-icon" />
        </button>
        {!processes.every(isRunning) && (
          <IconButton label="Dismiss ended processes" icon={X} onClick={() => tray.setState({ dismissed: ended })} />
        )}
      </header>
      {open && (
        <ul>
          {subagents.map((subagent) => (
            <li key={subagent.id}>
              <SubagentLine subagent={subagent} />
            </li>
          ))}
          {processes.map((process) => (
            <li key={process.id}>
              <ProcessLine process={process} />
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}
