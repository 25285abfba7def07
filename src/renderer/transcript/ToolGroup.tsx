import { Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ToolCall } from '#shared/transcript/model';
import { summarizeCalls } from './tool-summary';

export function ToolGroup({ calls }: { calls: ToolCall[] }): ReactNode {
  return (
    <div className="tool-group">
      <span className="pill">
        <Wrench />
        {summarizeCalls(calls)}
      </span>
    </div>
  );
}
