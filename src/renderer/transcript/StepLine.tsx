import { memo, type ReactNode } from 'react';
import { folderName } from '#shared/folder-name';
import { KIND_LABELS } from '#shared/transcript/labels';
import type { ToolCall } from '#shared/transcript/model';
import { DiffStat } from '../output/DiffView';
import { formatElapsed } from '../ui/clock';
import { isDelegation } from '../work/delegations';
import { Subagents } from '../work/Subagents';
import { useDisclosure } from './expanded';
import { useFoundWords } from './find-store';
import { LastLines } from './LastLines';
import { callKey } from './part-key';
import { ToolDetails } from './ToolDetails';
import { ToolState } from './ToolState';

/** A shorter time is not worth a glance. */
const TIMED_FROM_MS = 1000;

/** One step, or several reads and searches side by side. Each opens by itself. */
export function StepLine({ turnId, calls }: { turnId: string; calls: ToolCall[] }): ReactNode {
  const isShared = calls.length > 1;
  const telling = calls.find(({ status }) => status === 'running') ?? calls[0];
  return (
    <div className="step-line" data-shared={isShared || undefined}>
      {calls.map((call, index) => (
        <Step
          key={call.id}
          turnId={turnId}
          call={call}
          isShared={isShared}
          hasTag={call.kind !== calls[index - 1]?.kind}
          hasState={call === telling}
        />
      ))}
    </div>
  );
}

interface StepProps {
  turnId: string;
  call: ToolCall;
  isShared: boolean;
  hasTag: boolean;
  /** A shared line shows one state. A screen reader hears that of each step. */
  hasState: boolean;
}

const Step = memo(function Step({ turnId, call, isShared, hasTag, hasState }: StepProps): ReactNode {
  const key = callKey(turnId, call.id);
  const [open, toggle] = useDisclosure(key);
  const foundWords = useFoundWords(key);
  const { kind, title, status, outcome, durationMs = 0, diffs = [] } = call;
  const isAgents = isDelegation(call);
  const Subject = isAgents || kind === 'other' ? 'span' : 'code';
  return (
    <div
      className="step"
      role="group"
      aria-label={`${KIND_LABELS[kind]} ${title}`}
      data-item={key}
      data-kind={isAgents ? 'agents' : kind}
      data-status={status}
    >
      <button type="button" className="step-open" aria-expanded={open} title={title} onClick={toggle}>
        <span className={hasTag ? 'tag' : 'unseen'}>{isAgents ? 'AGENTS' : KIND_LABELS[kind]}</span>{' '}
        <Subject className="step-subject clipped">{isShared && kind === 'read' ? folderName(title) : title}</Subject>{' '}
        <span className={hasState ? 'step-end' : 'unseen'}>
          {!isShared && status === 'done' && outcome !== undefined && <span className="clipped">{outcome}</span>}{' '}
          {diffs.length > 0 && <DiffStat diffs={diffs} />}{' '}
          {!isShared && durationMs >= TIMED_FROM_MS && <span className="figure">{formatElapsed(durationMs)}</span>}{' '}
          <ToolState call={call} />
        </span>
      </button>
      {open ? <ToolDetails call={call} foundWords={foundWords} /> : <LastLines call={call} />}
      {isAgents && <Subagents turnId={turnId} callId={call.id} />}
    </div>
  );
});
