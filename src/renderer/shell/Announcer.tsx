import { type ReactNode, useEffect, useState } from 'react';
import type { WindowPushes } from '#shared/ipc/window';
import { subscriber } from '../bridge';
import { useChat } from '../chat/chat-store';
import { readAloud } from '../voice/speech';
import { windowNow } from './window-store';

/**
 * The transcript is silent while it streams. This says a reply once, when it is finished. It also says a question,
 * whose sheet does not take the focus from someone who is typing.
 */
export function Announcer(): ReactNode {
  const [said, setSaid] = useState({ turnId: '', text: '' });
  const question = useChat(({ questions }) => questions[0]);
  useEffect(
    () =>
      subscriber<WindowPushes>()('window.replied', (reply) => {
        setSaid(reply);
        if (windowNow().settings.readReplies) readAloud(reply.turnId, reply.text);
      }),
    [],
  );
  return (
    <div className="unseen announcer" aria-live="polite">
      <p key={said.turnId} aria-label={said.text && `Hermes replied: ${said.text}`} role="note" />
      {question && <p key={question.id} aria-label={`Hermes asks: ${question.message}`} role="note" />}
    </div>
  );
}
