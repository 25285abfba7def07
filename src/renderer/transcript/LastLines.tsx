import type { ReactNode } from 'react';
import { lastPrinted, type ToolCall } from '#shared/transcript/model';
import { AnsiText } from '../output/AnsiText';
import { lastLines } from '../output/printed-lines';

const LIVE_LINES = 5;

/** What a command is printing. It is no live region, or a screen reader would read out every update. */
export function LastLines({ call }: { call: ToolCall }): ReactNode {
  const text = lastLines(lastPrinted(call) ?? '', LIVE_LINES);
  if (text === '') return null;
  return (
    <div className="tool-tail" aria-live="off">
      <AnsiText text={text} />
    </div>
  );
}
