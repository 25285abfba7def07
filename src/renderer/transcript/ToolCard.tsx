import './ToolCard.css';
import { memo, type ReactNode } from 'react';
import { KIND_LABELS } from '#shared/transcript/labels';
import type { ToolCall } from '#shared/transcript/model';
import { DiffStat, DiffView } from '../output/DiffView';
import { useDisclosure } from './expanded';
import { ToolDetails } from './ToolDetails';
import { ToolState } from './ToolState';

export const ToolCard = memo(function ToolCard({ itemKey, call }: { itemKey: string; call: ToolCall }): ReactNode {
  const [open, toggle] = useDisclosure(itemKey);
  const { kind, title, status, diffs = [] } = call;
  return (
    <div className="reply-inset">
      <div
        className="tool"
        role="group"
        aria-label={`${KIND_LABELS[kind]} ${title}`}
        data-kind={kind}
        data-status={status}
      >
        <button type="button" className="disclosure" aria-expanded={open} onClick={toggle}>
          <span className="tag">{KIND_LABELS[kind]}</span>
          <code className="clipped">{title}</code>
          {diffs.length > 0 && <DiffStat diffs={diffs} />}
          <ToolState call={call} />
        </button>
        {open && (
          <ToolDetails call={call}>
            {diffs.map((diff, index) => (
              <DiffView key={index} diff={diff} />
            ))}
          </ToolDetails>
        )}
      </div>
    </div>
  );
});
