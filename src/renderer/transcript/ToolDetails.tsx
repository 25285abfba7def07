import { type ReactNode, useEffect, useState } from 'react';
import { whyMissing } from '#shared/extension';
import { type Failure, toFailure } from '#shared/failure';
import type { ToolCall } from '#shared/transcript/model';
import { callChat } from '../chat/calls';
import { useChat } from '../chat/chat-store';
import { AnsiText } from '../output/AnsiText';
import { DiffView } from '../output/DiffView';
import { withoutRedrawn } from '../output/printed-lines';
import { FailureCard } from '../ui/FailureCard';
import { useFind } from './find-store';

/** A call's arguments and result. A result that only Hermes's database has is fetched when this is first drawn. */
export function ToolDetails({ call }: { call: ToolCall }): ReactNode {
  const isSearched = useFind((find) => find.open);
  // In a file a carriage return may end a line, and a search may have found what was drawn over.
  const isRedrawn = call.kind === 'execute' && !isSearched;
  const chatId = useChat((chat) => chat.id);
  const [failure, setFailure] = useState<Failure | null>(null);
  const missingRow = call.output === undefined || call.isOutputCut ? call.result?.row : undefined;
  useEffect(() => {
    if (missingRow === undefined || failure) return;
    callChat('chat.loadResult', { chatId, row: missingRow }).catch((error: unknown) => setFailure(toFailure(error)));
  }, [chatId, missingRow, failure]);

  return (
    <div className="tool-details">
      {call.diffs?.map((diff, index) => (
        <DiffView key={index} diff={diff} />
      ))}
      <section>
        <span className="label">Arguments</span>
        <pre tabIndex={0}>{call.args ?? call.title}</pre>
      </section>
      {call.output !== undefined && (
        <section>
          <span className="label">Output</span>
          <div className="tool-output" tabIndex={0}>
            {call.output === '' ? (
              <span className="quiet">None</span>
            ) : (
              <AnsiText text={isRedrawn ? withoutRedrawn(call.output) : call.output} whole={isSearched} />
            )}
          </div>
        </section>
      )}
      {call.output === undefined && <LiveOutput call={call} />}
      {missingRow !== undefined && !failure && <p className="quiet">Loading the result…</p>}
      {failure && (
        <FailureCard heading="Couldn't load the result" failure={failure}>
          <button type="button" className="button" onClick={() => setFailure(null)}>
            Retry
          </button>
        </FailureCard>
      )}
    </div>
  );
}

function LiveOutput({ call: { kind, status, liveOutput } }: { call: ToolCall }): ReactNode {
  const whyOff = useChat(({ session: { extension } }) => extension && whyMissing(extension, 'live_output'));
  if (liveOutput === undefined) {
    const isAwaited = kind === 'execute' && status === 'running';
    return isAwaited && whyOff && <p className="quiet">Its output will show when it has ended. {whyOff}</p>;
  }
  return (
    <section>
      <span className="label">{status === 'running' ? 'Output so far' : 'Last output'}</span>
      <div className="tool-output" tabIndex={0} aria-live="off" data-live>
        <AnsiText text={withoutRedrawn(liveOutput)} />
      </div>
    </section>
  );
}
