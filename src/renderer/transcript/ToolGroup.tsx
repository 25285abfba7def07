import { Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ToolCall } from '#shared/transcript/model';
import { useChatStore } from '../chat/chat-store';
import { inspect } from '../inspector/selection';
import { partKey } from './part-key';
import { summarizeCalls } from './tool-summary';

export function ToolGroup({ turnId, calls }: { turnId: string; calls: ToolCall[] }): ReactNode {
  const chat = useChatStore();
  return (
    <div className="tool-group">
      <button
        type="button"
        className="pill"
        title="Show in the inspector"
        onClick={() =>
          inspect(
            chat,
            calls.map((call) => partKey(turnId, call, 0)),
          )
        }
      >
        <Wrench />
        {summarizeCalls(calls)}
      </button>
    </div>
  );
}
