import './WaitingNotice.css';
import { type ReactNode, useEffect } from 'react';
import { createPortal } from 'react-dom';
import { useChat } from '../chat/chat-store';
import { runCommand } from '../commands/actions';
import { shortcutOf } from '../commands/keyboard';
import { VisibleText } from '../output/VisibleText';
import { useChatsInView } from '../shell/in-view';
import { useRoom } from '../shell/pane-store';
import { useWindow } from '../shell/window-store';
import { goToRequest, mirrorWaiting, useWaiting } from './waiting';
import { outOfView } from './waiting-order';

/** Stays for as long as a request or a question waits where the user cannot see it. */
export function WaitingNotice(): ReactNode {
  useEffect(mirrorWaiting, []);
  const serverId = useWindow(({ server }) => server.id);
  const chatId = useChat(({ id }) => id);
  const isUnderPane = useRoom(({ covering }) => covering !== null);
  const inView = useChatsInView();
  const [next, ...others] = outOfView(useWaiting().waiting, {
    serverId,
    chatId,
    isCovered: !inView.includes(chatId),
  }).filter((request) => request.server.id !== serverId || !inView.includes(request.chatId));
  const notice = (
    <div className="waiting-place" data-floats={isUnderPane} aria-live="polite">
      {next && (
        <section className="waiting-notice" aria-label="Waiting request">
          <button type="button" className="waiting-open" onClick={() => goToRequest(next)}>
            <span className="dot" data-tone="warn" />
            <strong className="clipped">
              <bdi>{next.title}</bdi>
              {next.server.id !== serverId && ` on ${next.server.name}`}
            </strong>{' '}
            <span className="clipped grow">
              <VisibleText text={next.summary} />
            </span>{' '}
            <span className="link-button">Answer</span> <kbd>{shortcutOf('next-request')}</kbd>
          </button>
          {others.length > 0 && (
            <button type="button" className="text-button" onClick={() => runCommand('waiting')}>
              {others.length} more
            </button>
          )}
        </section>
      )}
    </div>
  );
  return isUnderPane ? createPortal(notice, document.body) : notice;
}
