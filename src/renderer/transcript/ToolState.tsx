import { Check, LoaderCircle } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { statusLabel } from '#shared/transcript/labels';
import type { ToolCall } from '#shared/transcript/model';
import { formatElapsed, useNow } from '../ui/clock';

/** Below this, silence is just a command taking its time. */
const QUIET_AFTER_MS = 5000;

/** One step of the spinner's turn. */
const SPIN_AFTER_MS = 125;

export function ToolState({ call }: { call: ToolCall }): ReactNode {
  const { status, exitCode, outcome } = call;
  const isRunning = status === 'running';
  return (
    <span className="tool-state" data-status={status}>
      <span className={status === 'done' || isRunning ? 'unseen' : 'clipped'}>
        {statusLabel(call)}
        {status === 'failed' && !exitCode && outcome && `: ${outcome}`}
      </span>
      {isRunning && <TimeSoFar call={call} />}
      {isRunning && <Spinner />}
      {status === 'done' && <Check />}
    </span>
  );
}

/** An animation costs a layer and several frames to start and to end, and many steps are over before it would move. */
function Spinner(): ReactNode {
  const [isTurning, setTurning] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setTurning(true), SPIN_AFTER_MS);
    return () => clearTimeout(timer);
  }, []);
  return <LoaderCircle className={isTurning ? 'spinner' : undefined} />;
}

/** `12s`, then `quiet for 12s`, or `40s · quiet for 12s` if it has printed something. */
function TimeSoFar({ call: { startedAt, heardAt } }: { call: ToolCall }): ReactNode {
  const now = useNow();
  if (startedAt === undefined) return null;
  const quiet = now - (heardAt ?? now);
  const isQuiet = quiet >= QUIET_AFTER_MS;
  const times = [
    !(isQuiet && heardAt === startedAt) && formatElapsed(now - startedAt),
    isQuiet && `quiet for ${formatElapsed(quiet)}`,
  ];
  return (
    <span role="timer" className="figure clipped">
      {times.filter(Boolean).join(' · ')}
    </span>
  );
}
