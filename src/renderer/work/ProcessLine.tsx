import { type ReactNode, useEffect, useState } from 'react';
import type { BackgroundProcess } from '#shared/work';
import { useChat } from '../chat/chat-store';
import { AnsiText } from '../output/AnsiText';
import { FailureCard } from '../ui/FailureCard';
import { useAnswer } from '../ui/use-answer';
import { useIsPageShown } from '../ui/use-is-page-shown';
import { callWork } from './calls';
import { EndButton, StateIcon, TimeTaken } from './JobParts';
import { firstLine, processLabel } from './labels';

const READ_EVERY_MS = 1000;

export function ProcessLine({ process }: { process: BackgroundProcess }): ReactNode {
  const chatId = useChat((view) => view.id);
  const [open, setOpen] = useState(false);
  const { id, command, state } = process;
  return (
    <>
      <div className="job-line">
        <button type="button" className="job-open" aria-expanded={open} onClick={() => setOpen(!open)}>
          <StateIcon state={state} />
          <code className="job-name clipped">{command}</code>
          <span className="job-news clipped" data-state={state}>
            {processLabel(process)}
          </span>
          <TimeTaken job={process} />
        </button>
        {state === 'running' && <EndButton chatId={chatId} kind="process" id={id} name={firstLine(command)} />}
      </div>
      {open && <Output chatId={chatId} process={process} />}
    </>
  );
}

/** Output crosses the wire only while someone looks at it, and one read at a time, so a flood costs nothing. */
function Output({ chatId, process: { id, state } }: { chatId: string; process: BackgroundProcess }): ReactNode {
  const { value, failure, isStale, retry } = useAnswer(`${id} ${state}`, () => callWork('work.output', { chatId, id }));
  const isPageShown = useIsPageShown();
  useEffect(() => {
    const timer = state === 'running' && !isStale && isPageShown ? setTimeout(retry, READ_EVERY_MS) : undefined;
    return () => clearTimeout(timer);
  }, [state, isStale, isPageShown, retry]);
  if (failure) return <FailureCard heading="Couldn't read its output" failure={failure} />;
  const blank = state === 'running' ? 'It has printed nothing yet.' : 'It printed nothing.';
  return (
    <section className="job-output" aria-label="Output" tabIndex={0}>
      {value ? <AnsiText text={value} /> : <p className="quiet">{value === undefined ? 'Loading…' : blank}</p>}
    </section>
  );
}
