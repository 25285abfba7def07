import type { ReactNode } from 'react';
import { whyMissing } from '#shared/extension';
import type { ToolCall } from '#shared/transcript/model';
import { useChat } from '../chat/chat-store';
import { AnsiText } from '../output/AnsiText';
import { withoutRedrawn } from '../output/printed-lines';

export function LiveOutput({ call: { kind, status, liveOutput } }: { call: ToolCall }): ReactNode {
  const whyOff = useChat(({ session: { extension } }) => extension && whyMissing(extension, 'live_output'));
  if (liveOutput === undefined) {
    const isAwaited = kind === 'execute' && status === 'running';
    return isAwaited && whyOff && <p className="quiet">Its output will show when it has ended. {whyOff}</p>;
  }
  return (
    <div>
      <span className="label">{status === 'running' ? 'Output so far' : 'Last output'}</span>
      <div className="step-well" tabIndex={0} aria-live="off" data-live>
        <AnsiText text={withoutRedrawn(liveOutput)} />
      </div>
    </div>
  );
}
