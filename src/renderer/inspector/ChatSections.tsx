import { lazy, type ReactNode, Suspense } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { leadingWords } from '#shared/comments';
import type { ChatView } from '#shared/chat';
import { KIND_LABELS } from '#shared/transcript/labels';
import { type ToolCall, toolCalls } from '#shared/transcript/model';
import { isRunning } from '#shared/work';
import { useChat, useChatStore } from '../chat/chat-store';
import { uncoverChat } from '../shell/pane-store';
import { landOn } from '../transcript/find-store';
import { partKey } from '../transcript/part-key';
import { ToolState } from '../transcript/ToolState';
import { JobList } from '../work/JobList';
import { PlanList } from '../work/PlanList';
import { Section } from './Section';
import { select, useSelection } from './selection';

const ToolDetails = lazy(async () => ({ default: (await import('../transcript/ToolDetails')).ToolDetails }));

const OUTLINE_PROMPTS = 50;

function selected({ turns, open }: ChatView, keys: string[]): ToolCall[] {
  const holds = ({ id }: { id: string }): boolean => keys[0]?.startsWith(`${id}:`) ?? false;
  const turn = keys.length === 0 ? null : open && holds(open) ? open : turns.findLast(holds);
  return turn ? toolCalls(turn).filter((call) => keys.includes(partKey(turn.id, call, 0))) : [];
}

export function SelectedCalls(): ReactNode {
  const chat = useChatStore();
  const keys = useSelection();
  const calls = useChat(useShallow((view) => selected(view, keys)));
  if (calls.length === 0) return null;
  return (
    <Section name="Tool call">
      {calls.map((call) => (
        <div key={call.id} className="inspected" data-kind={call.kind}>
          <p>
            <span className="tag">{KIND_LABELS[call.kind]}</span>{' '}
            <code className="clipped grow">{call.name ?? call.title}</code> <ToolState call={call} />
          </p>
          <Suspense>
            <ToolDetails call={call} />
          </Suspense>
        </div>
      ))}
      <button type="button" className="link-button" onClick={() => select(chat, [])}>
        Clear selection
      </button>
    </Section>
  );
}

export function Plan(): ReactNode {
  const plan = useChat((chat) => chat.session.plan);
  if (plan.length === 0) return null;
  return (
    <Section name="Plan">
      <PlanList plan={plan} />
    </Section>
  );
}

export function BackgroundWork(): ReactNode {
  const work = useChat((chat) => chat.work);
  const subagents = work.subagents.filter(isRunning);
  const processes = work.processes.filter(isRunning);
  if (subagents.length + processes.length === 0) return null;
  return (
    <Section name="Background work" heading="In the background">
      <JobList subagents={subagents} processes={processes} />
    </Section>
  );
}

export function Outline(): ReactNode {
  const chat = useChatStore();
  const asked = useChat((view) => view.turns)
    .filter(({ prompt }) => prompt && leadingWords(prompt))
    .slice(-OUTLINE_PROMPTS);
  if (asked.length < 2) return null;
  return (
    <Section name="Outline">
      {asked.map(({ id, prompt }) => (
        <button
          key={id}
          type="button"
          className="outline-entry clipped"
          dir="auto"
          onClick={() => {
            uncoverChat();
            landOn(chat, id, '');
          }}
        >
          {prompt && leadingWords(prompt).slice(0, 100)}
        </button>
      ))}
    </Section>
  );
}
