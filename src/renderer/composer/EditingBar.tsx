import { Pencil } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Editing } from '#shared/chat';
import { useChat, useChatStore } from '../chat/chat-store';
import { attempt } from '../ui/toast-store';
import { PutBackOffer } from '../undo/PutBackOffer';
import { mayPutBack, setsSince } from '../undo/sets-since';
import { cancelEditing, forkInstead } from './editing';

/** Says what sending the composer's message will take back. */
export function EditingBar(): ReactNode {
  const chat = useChatStore();
  const editing = useChat((view) => view.editing);
  const canFork = useChat(({ can }) => can.fork);
  const offersFiles = useChat(
    (view) => view.editing?.whyNot === null && view.can.edit && mayPutBack(setsSince(view, view.editing.turnId)),
  );
  if (!editing) return null;
  const { turnId, removes, whyNot } = editing;
  return (
    <div className="editing-bar">
      <Pencil size={13} />
      <p role="status">{whyNot ?? consequenceOf(editing, offersFiles)}</p>
      {canFork && removes > 0 && (removes > 1 || whyNot !== null) && (
        <button type="button" className="link-button" onClick={() => attempt(forkInstead(chat, turnId))}>
          Fork instead
        </button>
      )}
      <button type="button" className="link-button" title="Cancel (Esc)" onClick={() => cancelEditing(chat)}>
        Cancel edit
      </button>
      {offersFiles && <PutBackOffer key={turnId} turnId={turnId} />}
    </div>
  );
}

function consequenceOf({ removes }: Editing, offersFiles: boolean): string {
  if (removes === 1) return 'Sending replaces the last turn.';
  return `Sending removes ${removes} turns, from this prompt on.${offersFiles ? '' : ' Changes to files stay.'}`;
}
