import { lazy, type ReactNode } from 'react';
import { waitsForUser } from '#shared/chat';
import type { Subagent } from '#shared/work';
import { useChat, useChatStore } from '../chat/chat-store';
import { openDialog } from '../ui/dialog-store';
import { EndButton, StateIcon, TimeTaken } from './JobParts';
import { firstLine, newsOf } from './labels';

const SubagentDialog = lazy(async () => ({ default: (await import('./SubagentDialog')).SubagentDialog }));

export function SubagentLine({ subagent }: { subagent: Subagent }): ReactNode {
  const chat = useChatStore();
  const chatId = useChat((view) => view.id);
  const isWaiting = useChat((view) => waitsForUser(subagent, view));
  const { id, goal, state } = subagent;
  const shown = isWaiting ? 'waiting' : state;
  return (
    <div className="job-line">
      <button
        type="button"
        className="job-open"
        title="Open its transcript"
        aria-haspopup="dialog"
        onClick={() => openDialog(<SubagentDialog key={id} parent={chat} opened={subagent} />)}
      >
        <StateIcon state={shown} />
        <span className="job-name clipped" dir="auto">
          {firstLine(goal)}
        </span>
        <span className="job-news clipped" dir="auto" data-state={shown}>
          {newsOf(subagent, isWaiting)}
        </span>
        <TimeTaken job={subagent} />
      </button>
      {state === 'running' && <EndButton chatId={chatId} kind="subagent" id={id} name={firstLine(goal)} />}
    </div>
  );
}
