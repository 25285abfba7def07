import { Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ToolCall } from '#shared/transcript/model';
import { inspect } from '../inspector/selection';
import { partKey } from './part-key';
import { summarizeCalls } from './tool-summary';

export function ToolGroup({ turnId, calls }: { turnId: string; calls: ToolCall[] }): ReactNode {
  return (
    <div className="tool-group">
      <button
        type="button"
        className="pill"
        title="Show in the inspector"
        onClick={() => inspect(calls.map((call) => partKey(turnId, call, 0)))}
      >
        <Wrench />
        {summarizeCalls(calls)}
      </button>
    </div>
  );
}
