import { Check, Loader } from 'lucide-react';
import type { ReactNode } from 'react';
import { statusLabel } from '#shared/transcript/labels';
import type { ToolCall } from '#shared/transcript/model';
import { formatElapsed, useNow } from '../ui/clock';

/** Below this, silence is just a command taking its time. */
const QUIET_AFTER_MS = 5000;

export function ToolState({ call }: { call: ToolCall }): ReactNode {
  const label = statusLabel(call);
  return (
    <span className="tool-state" data-status={call.status}>
      {call.status === 'running' && <Loader className="spinner" />}
      {call.status === 'done' && <Check />}
      <span className={call.status === 'done' ? 'unseen' : undefined}>{label}</span>
      {call.status === 'running' && call.heardAt !== undefined && <Silence since={call.heardAt} />}
    </span>
  );
}

function Silence({ since }: { since: number }): ReactNode {
  const quiet = useNow() - since;
  return quiet >= QUIET_AFTER_MS && <span role="timer">· quiet for {formatElapsed(quiet)}</span>;
}
