import '../steps/steps.css';
import type { ReactNode } from 'react';
import type { ToolCall } from '#shared/transcript/model';
import { DiffView } from '../output/DiffView';
import { Block } from '../steps/Block';
import { partsWithMore } from '../steps/found';
import { LiveOutput } from '../steps/LiveOutput';
import { RawCall, Section } from '../steps/RawCall';
import { useOpenedStep } from '../steps/use-opened-step';
import { FailureCard } from '../ui/FailureCard';

interface Props {
  call: ToolCall;
  /** What Find or a search has landed on here. Each place where the call has these words is then drawn, uncut. */
  foundWords?: string | undefined;
}

/** What a step opens to. */
export function ToolDetails(props: Props): ReactNode {
  return <Details key={props.call.id} {...props} />;
}

function Details({ call, foundWords = '' }: Props): ReactNode {
  const { blocks, failure, retry } = useOpenedStep(call);
  if (!blocks) {
    return (
      <div className="tool-details" aria-busy>
        <p className="quiet step-loading">Loading the result…</p>
      </div>
    );
  }
  const isWhole = foundWords !== '';
  return (
    <div className="tool-details">
      {/* These come first, since Find counts its matches in the order of the page. */}
      {partsWithMore(call, blocks, foundWords).map(({ label, text }) => (
        <Section key={label} label={label} text={text} isWhole />
      ))}
      {call.diffs?.map((diff, index) => (
        <DiffView key={index} diff={diff} />
      ))}
      {blocks.map((block, index) => (
        <Block key={index} block={block} isWhole={isWhole} />
      ))}
      {!blocks.some(({ type }) => type === 'output') && <LiveOutput call={call} />}
      {failure && (
        <FailureCard heading="Couldn't load the result" failure={failure}>
          <button type="button" className="button" onClick={retry}>
            Retry
          </button>
        </FailureCard>
      )}
      <RawCall call={call} />
    </div>
  );
}
