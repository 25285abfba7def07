import { Ellipsis } from 'lucide-react';
import { type KeyboardEvent, memo, type ReactNode, useMemo } from 'react';
import { folderName } from '#shared/folder-name';
import { useChat } from '../chat/chat-store';
import { LastUpdated } from '../servers/LinkBanner';
import { placeOf } from '../transcript/following';
import { formatDay } from '../ui/clock';
import { FailureCard } from '../ui/FailureCard';
import { IconButton } from '../ui/IconButton';
import { Menu, MenuItem, MenuSeparator } from '../ui/Menu';
import { useAnswer } from '../ui/use-answer';
import { askToDelete, askToRename, exportChat, forkChat, pinChat } from './chat-actions';
import { byDate, type Listed, listing, sourceName } from './listing';
import { openChat } from './navigation';
import { callSessions, loadMoreSessions, reloadSessions, useSessions } from './session-store';

const LOAD_WITHIN_PX = 300;

const STATES = {
  working: 'Working',
  'needs-you': 'Needs you',
  failed: 'Failed',
  unread: 'Unread',
  background: 'In the background',
};

export function ChatRows(): ReactNode {
  const sessions = useSessions();
  const { failure, chats, cursor, project } = sessions;
  const groups = useMemo(() => byDate(listing(sessions)), [sessions]);
  return (
    <div
      className="session-list"
      onScroll={({ currentTarget }) => {
        if (cursor !== null && placeOf(currentTarget).below < LOAD_WITHIN_PX) loadMoreSessions();
      }}
    >
      {failure && (
        <FailureCard heading="Couldn't load your chats" failure={failure}>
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
      {!failure && groups.length === 0 && (
        <p className={chats ? 'session-note' : 'session-note late'}>
          {!chats ? 'Loading chats…' : project ? 'No chats in this project.' : <NoChats />}
        </p>
      )}
      {groups.map(([name, rows]) => (
        <div key={name}>
          <h2 className="label">{name}</h2>
          <ul>
            {rows.map((row) => (
              <ChatRow key={row.sessionId ?? row.chatId} {...row} />
            ))}
          </ul>
        </div>
      ))}
      {cursor !== null && (
        <button type="button" className="text-button" onClick={loadMoreSessions}>
          Show more chats
        </button>
      )}
    </div>
  );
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

const ChatRow = memo(function ChatRow({
  chatId,
  sessionId,
  title,
  folder,
  otherSource,
  activeAt,
  state,
  pinned,
}: Listed): ReactNode {
  const isCurrent = useChat((chat) => chat.id === chatId || chat.sessionId === chatId);
  const place = otherSource === null ? folder && folderName(folder) : sourceName(otherSource);
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === 'F2') askToRename(chatId, title);
    if (event.key === 'Delete' || (event.key === 'Backspace' && event.metaKey)) askToDelete(chatId, title);
  };
  return (
    <li className="session" aria-current={isCurrent}>
      <button type="button" className="session-open" onClick={() => openChat(chatId)} onKeyDown={onKeyDown}>
        <span className="session-title clipped" dir="auto">
          {title}
        </span>
        {state && (
          <span className="session-state" data-state={state}>
            {STATES[state]}
          </span>
        )}
        <small className="clipped">{[place, formatDay(activeAt)].filter(Boolean).join(' · ')}</small>
      </button>
      <Menu trigger={<IconButton label="More actions" icon={Ellipsis} />}>
        {sessionId !== null && (
          <MenuItem onChoose={() => pinChat(sessionId, !pinned)}>{pinned ? 'Unpin' : 'Pin'}</MenuItem>
        )}
        <MenuItem onChoose={() => askToRename(chatId, title)}>Rename</MenuItem>
        {sessionId !== null && otherSource === null && <MenuItem onChoose={() => forkChat(chatId)}>Fork</MenuItem>}
        <MenuItem onChoose={() => exportChat(chatId, 'md')}>Export as Markdown</MenuItem>
        <MenuItem onChoose={() => exportChat(chatId, 'json')}>Export as JSON</MenuItem>
        <MenuSeparator />
        <MenuItem onChoose={() => askToDelete(chatId, title)}>Delete</MenuItem>
      </Menu>
    </li>
  );
});
