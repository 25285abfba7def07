import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { TerminalOffer } from '../composer/TerminalOffer';
import { AnsiText } from '../output/AnsiText';
import { LastUpdated } from '../servers/LinkBanner';
import { FailureCard } from '../ui/FailureCard';
import { IconButton } from '../ui/IconButton';
import { attempt } from '../ui/toast-store';
import { callChat } from './calls';
import { useChat } from './chat-store';
import { sendMessage } from './drafts';

const CHECK_IN = 'Has your background work finished? Report what it found.';

export function ChatNotice(): ReactNode {
  const chatId = useChat((chat) => chat.id);
  const notice = useChat((chat) => chat.notice);
  if (!notice) return null;
  const dismiss = (): void => attempt(callChat('chat.dismiss', { chatId }));
  if (notice.type === 'trouble') {
    return (
      <FailureCard failure={notice.failure}>
        <button type="button" className="button" onClick={dismiss}>
          Dismiss
        </button>
      </FailureCard>
    );
  }
  if (notice.type === 'terminal-only') return <TerminalOffer command={notice.command} onDone={dismiss} />;
  if (notice.type === 'output') {
    return (
      <section className="notice command-output" aria-label={`Output of ${notice.command}`}>
        <div tabIndex={0}>
          <code className="quiet">{notice.command}</code>
          <AnsiText text={notice.text} />
        </div>
        <IconButton label="Dismiss" icon={X} onClick={dismiss} />
      </section>
    );
  }
  return (
    <div className="notice">
      <p role="status">
        {notice.type === 'remark' && notice.text}
        {notice.type === 'background' &&
          'Background work may still be pending. Hermes may not report on it unless asked.'}
        {notice.type === 'resynced' &&
          `Caught up on ${notice.messages} new ${notice.messages === 1 ? 'message' : 'messages'}`}
      </p>
      {notice.type === 'background' && (
        <button type="button" className="link-button" onClick={() => attempt(sendMessage(chatId, { text: CHECK_IN }))}>
          Check in
        </button>
      )}
      <IconButton label="Dismiss" icon={X} onClick={dismiss} />
    </div>
  );
}

export function HistoryFailure(): ReactNode {
  const chatId = useChat((chat) => chat.id);
  const { failure, cachedAt } = useChat((chat) => chat.history);
  if (!failure) return null;
  if (cachedAt !== null) {
    return (
      <div className="notice">
        <p>
          This is a saved copy. <LastUpdated at={cachedAt} />
        </p>
      </div>
    );
  }
  return (
    <FailureCard heading="Couldn't load full chat history" failure={failure}>
      <button type="button" className="button" onClick={() => attempt(callChat('chat.reload', { chatId }))}>
        Retry
      </button>
    </FailureCard>
  );
}
