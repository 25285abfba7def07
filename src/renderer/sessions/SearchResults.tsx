import type { ReactNode } from 'react';
import type { SearchHit } from '#shared/sessions';
import { landOn } from '../transcript/find-store';
import { FailureCard } from '../ui/FailureCard';
import { attempt } from '../ui/toast-store';
import { useAnswer } from '../ui/use-answer';
import { openChat } from './navigation';
import { callSessions, useSessions } from './session-store';

const TYPING_PAUSE_MS = 120;

export function SearchResults({ query }: { query: string }): ReactNode {
  const {
    value: hits,
    failure,
    isStale,
    retry,
  } = useAnswer(query, () => callSessions('sessions.search', query), TYPING_PAUSE_MS);
  const marks = useSessions((sessions) => sessions.marks);
  const needsUser = ({ chat }: SearchHit): boolean =>
    marks.some(({ sessionId, state }) => sessionId === chat.sessionId && state === 'needs-you');
  const open = async ({ chat: { sessionId, chatId = sessionId }, row }: SearchHit): Promise<void> => {
    const chat = openChat(chatId);
    const turnId = row === null ? null : await callSessions('sessions.reach', { chatId, row });
    if (turnId) landOn(chat, turnId, query.trim().split(/\s+/, 1).join(''));
  };
  return (
    <div className="session-list" aria-busy={isStale}>
      {failure ? (
        <FailureCard heading="Couldn't search" failure={failure}>
          <button type="button" className="button" onClick={retry}>
            Retry
          </button>
        </FailureCard>
      ) : (
        !hits?.length && <p className="session-note">{isStale ? 'Searching…' : 'No chat has these words.'}</p>
      )}
      <ul>
        {hits?.map((hit) => (
          <li key={hit.chat.sessionId} className="session">
            <button type="button" className="session-open" onClick={() => attempt(open(hit))}>
              <span className="session-title clipped" dir="auto">
                {hit.chat.title}
              </span>
              {needsUser(hit) && (
                <span className="session-state" data-state="needs-you">
                  Needs you
                </span>
              )}
              <small className="session-excerpt" dir="auto">
                {hit.excerpt}
              </small>
            </button>
          </li>
        ))}
      </ul>
    </div>
  );
}
