import { type KeyboardEvent, type ReactNode, useMemo } from 'react';
import { useChat } from '../chat/chat-store';
import { LastUpdated } from '../servers/LinkBanner';
import { placeOf } from '../transcript/following';
import { FailureCard } from '../ui/FailureCard';
import { isInPopup } from '../ui/keys';
import { useAnswer } from '../ui/use-answer';
import { ChatRow } from './ChatRow';
import { byDate, listing } from './listing';
import { RowMenus } from './RowMenus';
import { selectOnly, useSelection } from './selection';
import { SelectionBar } from './SelectionBar';
import { callSessions, loadMoreSessions, reloadSessions, useSessions } from './session-store';
import { useKeptFocus } from './use-kept-focus';

const LOAD_WITHIN_PX = 300;

export function ChatRows(): ReactNode {
  const sessions = useSessions();
  const { failure, chats, cursor, archived } = sessions;
  const rows = useMemo(() => listing(sessions), [sessions]);
  const selectedIds = new Set(useSelection(({ chatIds }) => chatIds));
  const selected = rows.filter(({ chatId }) => selectedIds.has(chatId));
  const onFocus = useKeptFocus();
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== 'Escape' || selected.length === 0 || isInPopup(document.activeElement)) return;
    event.preventDefault();
    selectOnly([]);
  };
  return (
    <div className="session-rows" onFocus={onFocus} onKeyDown={onKeyDown}>
      <div
        key={String(archived)}
        className="session-list"
        onScroll={({ currentTarget }) => {
          if (cursor !== null && placeOf(currentTarget).below < LOAD_WITHIN_PX) loadMoreSessions();
        }}
      >
        {failure && (
          <FailureCard heading={`Couldn't load your ${archived ? 'archived chats' : 'chats'}`} failure={failure}>
            <button type="button" className="button" onClick={reloadSessions}>
              Retry
            </button>
          </FailureCard>
        )}
        {sessions.cachedAt !== null && (
          <p className="session-note">
            <LastUpdated at={sessions.cachedAt} />
          </p>
        )}
        {!failure && rows.length === 0 && (
          <p className={chats ? 'session-note' : 'session-note late'}>{chats ? <WhyEmpty /> : 'Loading chats…'}</p>
        )}
        <RowMenus rows={rows}>
          {byDate(rows).map(([name, group]) => (
            <div key={name}>
              <h2 className="label">{name}</h2>
              <ul>
                {group.map((row) => (
                  <ChatRow key={row.chatId} {...row} isSelecting={selected.length > 0} />
                ))}
              </ul>
            </div>
          ))}
        </RowMenus>
        {cursor !== null && (
          <button type="button" className="text-button" onClick={loadMoreSessions}>
            Show more chats
          </button>
        )}
      </div>
      {selected.length > 0 && <SelectionBar chats={selected} />}
    </div>
  );
}

function WhyEmpty(): ReactNode {
  const { archived, project } = useSessions();
  if (archived) return 'No archived chats. Archiving takes a chat out of the list, and deletes nothing.';
  return project ? 'No chats in this project.' : <NoChats />;
}

/** A wrong Hermes home looks just like a new one, so this names the place. */
function NoChats(): ReactNode {
  const path = useAnswer(String(useChat((chat) => chat.agent.type === 'ready')), () =>
    callSessions('sessions.missingDatabase', undefined),
  ).value;
  return (
    <>
      Your chats will appear here.
      {path && ` There is no database at ${path} yet. If you have past chats, check the Hermes home and the profile.`}
    </>
  );
}
