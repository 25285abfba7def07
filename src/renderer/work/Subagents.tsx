import type { ReactNode } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { useChat } from '../chat/chat-store';
import { subagentsOf } from './delegations';
import { firstLine } from './labels';
import { SubagentLine } from './SubagentLine';

/** The subagents that one call has started. */
export function Subagents({ turnId, callId }: { turnId: string; callId: string }): ReactNode {
  const subagents = useChat(useShallow((view) => subagentsOf(view, turnId, callId)));
  return subagents.map((subagent) => (
    <div key={subagent.id} className="subagent" role="group" aria-label={`AGENT ${firstLine(subagent.goal)}`}>
      <span className="tag">AGENT</span>
      <SubagentLine subagent={subagent} />
    </div>
  ));
}
