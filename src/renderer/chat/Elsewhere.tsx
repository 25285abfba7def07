import type { ReactNode } from 'react';
import { runCommand } from '../commands/actions';
import { ContextRing } from '../composer/ContextRing';
import { sourceName } from '../sessions/listing';
import { attempt } from '../ui/toast-store';
import { callChat } from './calls';
import { useChat, useChatStore } from './chat-store';
import { useDraft } from './drafts';

/** Stands in the composer's place, and so shows any draft that was in it. */
export function OtherSource(): ReactNode {
  const chat = useChatStore();
  const source = useChat((view) => view.source);
  const whyNot = useChat(({ copy }) => copy?.whyNot);
  const { text } = useDraft(useChat(({ id }) => id));
  return (
    <div className="notice roomy">
      <div className="grow">
        <p>
          This chat began in {sourceName(source)}. You can read and follow it, but Hermes cannot continue it here.{' '}
          {whyNot}
        </p>
        {text !== '' && <pre className="well">{text}</pre>}
      </div>
      <button type="button" className="button" onClick={() => runCommand('continue-in-terminal', chat)}>
        Continue in Terminal
      </button>
      <button type="button" className="button" onClick={() => runCommand('compact', chat)}>
        Carry over to a new chat
      </button>
      <ContextRing />
    </div>
  );
}

/** Stands in the composer's place, and so shows the draft that was in it. */
export function Deleted(): ReactNode {
  const chat = useChatStore();
  const { text } = useDraft(useChat(({ id }) => id));
  return (
    <div className="notice roomy">
      <div className="grow">
        <p role="status">
          This chat was deleted in Hermes, so it cannot go on. What you see is the copy that Petasos kept.
        </p>
        {text !== '' && <pre className="well">{text}</pre>}
      </div>
      <button type="button" className="button" onClick={() => runCommand('compact', chat)}>
        Carry over to a new chat
      </button>
      <button type="button" className="button" onClick={() => runCommand('delete', chat)}>
        Delete it here too
      </button>
      <ContextRing />
    </div>
  );
}

/** It goes with the first message, by which the chat moves to its copy. */
export function GoesOnHere(): ReactNode {
  const source = useChat((view) => (view.copy && view.can.send ? view.source : null));
  if (source === null) return null;
  return (
    <div className="notice">
      <p role="status">
        This chat began in {sourceName(source)}. Type to go on with it here; {sourceName(source)} will not see what
        follows.
      </p>
    </div>
  );
}

/** A session has one writer at a time. This says who else has it, and offers to end that. */
export function Elsewhere(): ReactNode {
  const chatId = useChat((chat) => chat.id);
  const writer = useChat(({ agent }) => agent.type === 'elsewhere' && agent.writer);
  const isLost = useChat(({ activity }) => activity === 'turn-lost');
  if (isLost) return <LostTurn chatId={chatId} />;
  if (!writer || writer === 'cli') return null;
  return (
    <div className="notice roomy">
      <p role="status">
        {writer === 'terminal'
          ? 'This chat is open in the terminal. Sending a message here ends it there.'
          : 'Hermes is still working on this chat on the server. What you send waits for it.'}
      </p>
      <button type="button" className="button" onClick={() => attempt(callChat('chat.reclaim', { chatId }))}>
        End
      </button>
    </div>
  );
}

function LostTurn({ chatId }: { chatId: string }): ReactNode {
  return (
    <div className="notice roomy">
      <p role="status">
        Hermes's gateway stopped in the middle of a turn, so part of that work may have been done and part not. It will
        not be run again, and this chat waits until you let it go.
      </p>
      <button type="button" className="button" onClick={() => attempt(callChat('chat.discardLostTurn', { chatId }))}>
        Discard the lost turn
      </button>
    </div>
  );
}
