import { ArrowDown, ArrowUp, Pencil, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { leadingWords } from '#shared/comments';
import { isReport } from '#shared/work';
import { callChat } from '../chat/calls';
import { useChat, useChatStore } from '../chat/chat-store';
import { takeBack } from '../chat/drafts';
import { IconButton } from '../ui/IconButton';
import { attempt } from '../ui/toast-store';
import { focusComposer } from './focus';
import { steer } from './slash-commands';

/** Messages behind a running turn, or held back. One that waits only for Hermes to start shows in the transcript. */
export function Queue(): ReactNode {
  const chat = useChatStore();
  const chatId = useChat((view) => view.id);
  const hasTurn = useChat(({ open }) => open !== null);
  const queued = useChat((view) => view.outbox).filter(
    ({ message, state }) => !isReport(message) && (state === 'held' || (hasTurn && state === 'waiting')),
  );
  const canSteer = useChat(({ can }) => can.steer);
  if (queued.length === 0) return <HeldReports />;
  const move = (messageId: string, by: 1 | -1): void => attempt(callChat('chat.moveQueued', { chatId, messageId, by }));
  const paused = queued.some(({ state }) => state === 'held');
  return (
    <section className="queue" aria-label="Queue">
      <header>
        <span className="label">{paused ? 'Queue paused' : 'Queued'}</span>
        {paused && (
          <button
            type="button"
            className="link-button"
            onClick={() => attempt(callChat('chat.resumeQueue', { chatId }))}
          >
            Resume
          </button>
        )}
      </header>
      <ol>
        {queued.map(({ message }, index) => (
          <li key={message.id}>
            <span className="clipped" dir="auto">
              {leadingWords(message)}
            </span>
            {Boolean(message.attachments?.length) && (
              <small className="quiet">{message.attachments?.length} attached</small>
            )}
            {canSteer && !message.attachments?.length && !message.text.startsWith('/') && (
              <button
                type="button"
                className="text-button"
                onClick={() => attempt(steer(chatId, message.text, message.id))}
              >
                Steer now
              </button>
            )}
            <IconButton label="Move up" icon={ArrowUp} disabled={index === 0} onClick={() => move(message.id, -1)} />
            <IconButton
              label="Move down"
              icon={ArrowDown}
              disabled={index === queued.length - 1}
              onClick={() => move(message.id, 1)}
            />
            <IconButton
              label="Edit"
              icon={Pencil}
              onClick={() => {
                takeBack(chatId, [message]);
                focusComposer(chat);
              }}
            />
            <IconButton
              label="Remove"
              icon={X}
              onClick={() => attempt(callChat('chat.removeQueued', { chatId, messageId: message.id }))}
            />
          </li>
        ))}
      </ol>
    </section>
  );
}

/** A report goes by itself once Hermes is running, which only looking at a chat does not bring about. */
function HeldReports(): ReactNode {
  const chatId = useChat((view) => view.id);
  const isHeld = useChat(({ outbox, can }) => can.send && outbox.some(({ state }) => state === 'held'));
  if (!isHeld) return null;
  return (
    <div className="notice">
      <p role="status">Background work has ended, and Hermes has not been told yet.</p>
      <button type="button" className="link-button" onClick={() => attempt(callChat('chat.resumeQueue', { chatId }))}>
        Tell it now
      </button>
    </div>
  );
}
