import type { ReactNode } from 'react';
import { searchTerms } from '#shared/search-terms';
import type { SearchHit } from '#shared/sessions';
import { landOn } from '../transcript/find-store';
import { formatDay } from '../ui/clock';
import { FailureCard } from '../ui/FailureCard';
import { RightClickMenu } from '../ui/Menu';
import { attempt } from '../ui/toast-store';
import { useAnswer } from '../ui/use-answer';
import { ChatMenuItems } from './ChatMenu';
import { RowFacts, StateMark } from './ChatRow';
import { asRows, type Listed, placeOf } from './listing';
import { drawnTogether, type Piece, splitAtMatches } from './matches';
import { openChat } from './navigation';
import { onHitKey } from './row-input';
import { callSessions, useSearch, useSessions } from './session-store';
import { useKeptFocus } from './use-kept-focus';

const TYPING_PAUSE_MS = 120;

export function SearchResults({ query }: { query: string }): ReactNode {
  const edits = useSearch((search) => search.edits);
  const { value, failure, isStale, retry } = useAnswer(
    `${edits} ${query}`,
    async () => ({ asked: query, hits: await callSessions('sessions.search', query) }),
    TYPING_PAUSE_MS,
  );
  const { asked = query, hits = [] } = value ?? {};
  const rows = asRows(
    hits.map(({ chat }) => chat),
    useSessions(),
  );
  const onFocus = useKeptFocus();
  return (
    <div className="session-list" aria-busy={isStale} onFocus={onFocus}>
      {failure ? (
        <FailureCard heading="Couldn't search" failure={failure}>
          <button type="button" className="button" onClick={retry}>
            Retry
          </button>
        </FailureCard>
      ) : (
        hits.length === 0 && <p className="session-note">{isStale ? 'Searching…' : 'No chat has these words.'}</p>
      )}
      <ul>
        {hits.map(
          (hit, place) => rows[place] && <Hit key={hit.chat.sessionId} hit={hit} row={rows[place]} query={asked} />,
        )}
      </ul>
    </div>
  );
}

function Hit({ hit, row, query }: { hit: SearchHit; row: Listed; query: string }): ReactNode {
  const { chatId } = row;
  const open = async (): Promise<void> => {
    const chat = openChat(chatId);
    const turnId = hit.row === null ? null : await callSessions('sessions.reach', { chatId, row: hit.row });
    if (turnId) landOn(chat, turnId, searchTerms(query)[0] ?? '');
  };
  return (
    <li className="session" data-chat={chatId}>
      <RightClickMenu
        trigger={
          <button
            type="button"
            className="session-open"
            onClick={() => attempt(open())}
            onKeyDown={(event) => onHitKey(event, row)}
          >
            <span className="session-title" dir="auto">
              <Pieces pieces={splitAtMatches(row.title, query)} />
            </span>
            {row.isArchived ? <span className="session-state">Archived</span> : <StateMark state={row.state} />}
            <RowFacts place={placeOf(row)} time={formatDay(hit.at)} />
            <small className="session-excerpt" dir="auto">
              <Pieces pieces={drawnTogether(splitAtMatches(hit.excerpt, query))} />
            </small>
          </button>
        }
      >
        <ChatMenuItems row={row} />
      </RightClickMenu>
    </li>
  );
}

function Pieces({ pieces }: { pieces: Piece[] }): ReactNode {
  return pieces.map(({ text, isMatch }, place) => (isMatch ? <mark key={place}>{text}</mark> : text));
}
