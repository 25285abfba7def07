import './Reply.css';
import './Work.css';
import { memo, type ReactNode } from 'react';
import { directionOf } from '../markdown/direction';
import { Markdown, MarkdownBlock } from '../markdown/Markdown';
import { Elapsed } from '../ui/Elapsed';
import { TurnChanges } from '../undo/TurnChanges';
import { isDelegation } from '../work/delegations';
import { Subagents } from '../work/Subagents';
import { Reasoning, Summary } from './Asides';
import type { Item } from './items';
import { ReplyFooter } from './ReplyFooter';
import type { ReplyRow } from './rows';
import { StepLine } from './StepLine';
import { ToolCard } from './ToolCard';
import { ToolGroup } from './ToolGroup';
import { TurnFailure } from './TurnFailure';
import { WorkLine } from './WorkLine';

export const Reply = memo(function Reply({ row }: { row: ReplyRow }): ReactNode {
  const { turnId, items, first, hasFold, summary, ending } = row;
  return (
    <div className="reply" data-first={first} data-last={ending !== null}>
      {first && (
        <span className="avatar" role="img" aria-label="Hermes">
          <svg viewBox="0 0 12 12">
            <path d="M6 0C6.6 3.6 8.4 5.4 12 6 8.4 6.6 6.6 8.4 6 12 5.4 8.4 3.6 6.6 0 6 3.6 5.4 5.4 3.6 6 0Z" />
          </svg>
        </span>
      )}
      <div className="reply-card">
        {summary && <WorkLine turnId={turnId} summary={summary} />}
        {items.map((item) => (
          <div key={item.key} data-item={item.key} data-work={item.isWork || undefined}>
            <ReplyItem turnId={turnId} item={item} />
          </div>
        ))}
        {!hasFold && items.length === 0 && ending?.outcome.type === 'running' && (
          <p className="thinking">
            Hermes is thinking <Elapsed since={ending.startedAt} />
          </p>
        )}
        {ending?.outcome.type === 'failed' && <TurnFailure turn={ending} failure={ending.outcome.failure} />}
        {ending && ending.outcome.type !== 'running' && <TurnChanges turn={ending} />}
        {ending && <ReplyFooter turn={ending} showsTime={!hasFold} />}
      </div>
    </div>
  );
});

function ReplyItem({ turnId, item }: { turnId: string; item: Item }): ReactNode {
  if (item.type === 'block') return <MarkdownBlock block={item.block} open={item.open} />;
  if (item.type === 'group') return <ToolGroup turnId={turnId} calls={item.calls} />;
  if (item.type === 'line') return <StepLine turnId={turnId} calls={item.calls} />;
  const { key, part } = item;
  switch (part.type) {
    case 'text':
      return <Markdown text={part.text} />;
    case 'reasoning':
      return <Reasoning itemKey={key} text={part.text} />;
    case 'summary':
      return <Summary itemKey={key} text={part.text} />;
    case 'guidance':
      return (
        <p className="guidance" dir={directionOf(part.text)}>
          <span className="tag">GUIDANCE</span> {part.text}
        </p>
      );
    case 'note':
      return (
        <p className="reply-note" dir={directionOf(part.text)}>
          {part.text}
        </p>
      );
    case 'tool':
      return (
        <>
          <ToolCard itemKey={key} call={part} />
          {isDelegation(part) && <Subagents turnId={turnId} callId={part.id} />}
        </>
      );
  }
}
