import { Pencil } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Editing } from '#shared/chat';
import { useChat, useChatStore } from '../chat/chat-store';
import { attempt } from '../ui/toast-store';
import { cancelEditing, forkInstead } from './editing';

/** Says what sending the composer's message will take back. */
export function EditingBar(): ReactNode {
  const chat = useChatStore();
  const editing = useChat((view) => view.editing);
  const canFork = useChat(({ can }) => can.fork);
  if (!editing) return null;
  const { turnId, removes, whyNot } = editing;
  return (
    <div className="editing-bar">
      <Pencil size={13} />
      <p role="status">{whyNot ?? consequenceOf(editing)}</p>
      {canFork && removes > 0 && (removes > 1 || whyNot !== null) && (
        <button type="button" className="link-button" onClick={() => attempt(forkInstead(chat, turnId))}>
          Fork instead
        </button>
      )}
      <button type="button" className="link-button" title="Cancel (Esc)" onClick={() => cancelEditing(chat)}>
        Cancel edit
      </button>
    </div>
  );
}

function consequenceOf({ removes }: Editing): string {
  if (removes === 1) return 'Sending replaces the last turn.';
  return `Sending removes ${removes} turns, from this prompt on. Changes to files stay.`;
}
