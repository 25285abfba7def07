import type { ReactNode } from 'react';
import { useChat, useChatStore } from '../chat/chat-store';
import { FilesSince, useFilesSince } from './FilesSince';
import { setPutsBack, usePutsBack } from './put-back';

/** Lists the files that the turns from an edited one on have changed, and offers to put them back with the edit. */
export function PutBackOffer({ turnId }: { turnId: string }): ReactNode {
  const chat = useChatStore();
  const isOn = usePutsBack(
    useChat(({ id }) => id),
    turnId,
  );
  const answer = useFilesSince(turnId);
  if (answer.value?.length === 0) return null;
  return (
    <div className="put-back">
      <label className="check">
        <input
          type="checkbox"
          checked={isOn}
          onChange={({ target }) => setPutsBack(chat, target.checked ? turnId : null)}
        />
        Put the files back too
      </label>
      <FilesSince turnId={turnId} answer={answer} />
    </div>
  );
}
