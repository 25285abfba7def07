import { type ReactNode, useEffect, useState } from 'react';
import type { WindowPushes } from '#shared/ipc/window';
import { subscriber } from '../bridge';
import { readAloud } from '../voice/speech';
import { windowNow } from './window-store';

/** The transcript is silent while it streams. This says a reply once, when it is finished. */
export function Announcer(): ReactNode {
  const [said, setSaid] = useState({ turnId: '', text: '' });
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
    </div>
  );
}
