import { memo, type ReactNode } from 'react';
import { isReport } from '#shared/work';
import { useChat } from '../chat/chat-store';
import { DrawBoundary } from '../ui/DrawBoundary';
import { Goal, ReportNotice } from '../work/ReportNotice';
import { PromptBubble } from './PromptBubble';
import { Reply } from './Reply';
import type { PromptRow, Row } from './rows';

const inRow = (message: ReactNode): ReactNode => <div className="failed-row">{message}</div>;

/** The list renders at each chunk, scroll and measurement. A row that is the same object is left alone. */
export const RowContent = memo(function RowContent({ row }: { row: Row | undefined }): ReactNode {
  return (
    <DrawBoundary name="This message" resetKey={row} frame={inRow}>
      {row?.type === 'prompt' && <Opening row={row} />}
      {row?.type === 'reply' && <Reply row={row} />}
    </DrawBoundary>
  );
});

function Opening({ row }: { row: PromptRow }): ReactNode {
  const isSubagent = useChat(({ source }) => source === 'subagent');
  if (isReport(row.prompt)) return <ReportNotice row={row} />;
  return isSubagent ? <Goal row={row} /> : <PromptBubble row={row} />;
}
