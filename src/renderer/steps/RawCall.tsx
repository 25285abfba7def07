import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ResultRef, ToolCall } from '#shared/transcript/model';
import { useChat } from '../chat/chat-store';
import { AnsiText } from '../output/AnsiText';
import { CopyButton } from '../ui/CopyButton';
import { FailureCard } from '../ui/FailureCard';
import { useAnswer } from '../ui/use-answer';
import { callSteps } from './calls';

/** The last line of an opened step, which opens to the arguments and the result as Hermes had them. */
export function RawCall({ call }: { call: ToolCall }): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  const { name, args, output, result, exitCode } = call;
  return (
    <>
      <div className="step-foot">
        <button type="button" className="step-raw" aria-expanded={isOpen} onClick={() => setIsOpen(!isOpen)}>
          <ChevronRight size="1em" /> Raw
        </button>
        {exitCode !== undefined && <span data-failed={exitCode !== 0}>Exit code {exitCode}</span>}
      </div>
      {isOpen && (
        <>
          <Section label="Arguments" of={name} text={args} />
          {result ? <StoredResult result={result} /> : <Section label="Result, as reported" text={output} />}
        </>
      )}
    </>
  );
}

function StoredResult({ result: ref }: { result: ResultRef }): ReactNode {
  const chatId = useChat((chat) => chat.id);
  const { value, failure, retry } = useAnswer(`${chatId} ${ref.row}`, () =>
    callSteps('steps.rawResult', { chatId, ref }),
  );
  if (failure) {
    return (
      <FailureCard heading="Couldn't load the raw result" failure={failure}>
        <button type="button" className="button" onClick={retry}>
          Retry
        </button>
      </FailureCard>
    );
  }
  if (value === undefined) return <p className="quiet step-loading">Loading the result…</p>;
  return value === null ? (
    <p className="quiet">Hermes no longer has this result.</p>
  ) : (
    <Section label="Result" text={value} />
  );
}

interface SectionProps {
  label: string;
  /** The tool's own name. */
  of?: string | undefined;
  text: string | undefined;
  isWhole?: boolean;
}

export function Section({ label, of, text, isWhole = false }: SectionProps): ReactNode {
  return (
    <div>
      <div className="step-heading">
        <span className="label">{label}</span>
        {of && <code className="quiet clipped">{of}</code>}
        {text && <CopyButton label={`Copy: ${label}`} text={() => text} />}
      </div>
      {text ? (
        <div className="step-well" tabIndex={0}>
          <AnsiText text={text} whole={isWhole} />
        </div>
      ) : (
        <p className="quiet">{text === undefined ? 'Hermes has not reported this.' : 'Empty'}</p>
      )}
    </div>
  );
}
