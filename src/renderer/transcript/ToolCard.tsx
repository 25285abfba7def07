import './ToolCard.css';
import { FileText, Globe, type LucideIcon, MousePointer2, Pencil, Search, SquareTerminal, Wrench } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { KIND_LABELS, statusLabel } from '#shared/transcript/labels';
import type { ToolCall, ToolKind } from '#shared/transcript/model';
import { useChatStore } from '../chat/chat-store';
import { inspect, select } from '../inspector/selection';
import { DiffStat } from '../output/DiffView';
import { useSetting } from '../shell/window-store';
import { useDisclosure } from './expanded';
import { useFoundWords } from './find-store';
import { LastLines } from './LastLines';
import { ToolDetails } from './ToolDetails';
import { ToolState } from './ToolState';

interface Props {
  itemKey: string;
  call: ToolCall;
}

const ICONS: Record<ToolKind, LucideIcon> = {
  read: FileText,
  edit: Pencil,
  execute: SquareTerminal,
  fetch: Globe,
  browser: MousePointer2,
  search: Search,
  other: Wrench,
};

const TONES: Partial<Record<ToolCall['status'], string>> = {
  done: 'good',
  failed: 'bad',
  waiting: 'warn',
  denied: 'warn',
  expired: 'warn',
};

export const ToolCard = memo(function ToolCard({ itemKey, call }: Props): ReactNode {
  const chat = useChatStore();
  const [open, toggle] = useDisclosure(itemKey);
  const density = useSetting('toolCalls');
  const foundWords = useFoundWords(itemKey);
  const { kind, title, status, diffs = [] } = call;
  if (density !== 'card' && foundWords === undefined)
    return density === 'chip' && <ToolChip itemKey={itemKey} call={call} />;
  const onClick = (): void => {
    toggle();
    select(chat, open ? [] : [itemKey]);
  };
  return (
    <div className="reply-inset">
      <div
        className="tool"
        role="group"
        aria-label={`${KIND_LABELS[kind]} ${title}`}
        data-kind={kind}
        data-status={status}
      >
        <button type="button" className="disclosure" aria-expanded={open} onClick={onClick}>
          <span className="tag">{KIND_LABELS[kind]}</span>
          <code className="clipped">{title}</code>
          {diffs.length > 0 && <DiffStat diffs={diffs} />}
          <ToolState call={call} />
        </button>
        {open ? <ToolDetails call={call} foundWords={foundWords} /> : <LastLines call={call} />}
      </div>
    </div>
  );
});

function ToolChip({ itemKey, call }: Props): ReactNode {
  const chat = useChatStore();
  const Icon = ICONS[call.kind];
  return (
    <button
      type="button"
      className="pill tool-chip"
      data-kind={call.kind}
      title={call.title}
      onClick={() => inspect(chat, [itemKey])}
    >
      <Icon />
      <span className="clipped">{call.name ?? call.title}</span>
      <span className="dot" role="img" aria-label={statusLabel(call)} data-tone={TONES[call.status]} />
    </button>
  );
}
