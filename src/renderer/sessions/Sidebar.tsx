import './Sidebar.css';
import { Archive, ArrowLeft, ScrollText, Settings, Sparkles, SquarePen } from 'lucide-react';
import { type KeyboardEvent, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { runCommand } from '../commands/actions';
import { ServerMenu } from '../servers/ServerMenu';
import { PaneHead } from '../shell/PaneHead';
import { IconButton } from '../ui/IconButton';
import { isComposing } from '../ui/keys';
import { ChatRows } from './ChatRows';
import { LEAVE_ARCHIVE_ID, showArchived } from './filing';
import { ProfileMenu, ProjectMenu } from './FilterMenus';
import { SEARCH_ID } from './navigation';
import { SearchResults } from './SearchResults';
import { selectOnly } from './selection';
import { setFilter, useSearch, useSessions } from './session-store';

const SHOW_ARCHIVE_ID = 'show-archive';

function setQuery(query: string): void {
  useSearch.setState({ query });
  selectOnly([]);
}

export function Sidebar(): ReactNode {
  const query = useSearch((search) => search.query);
  const isSearching = query.trim() !== '';
  const isInArchive = useSessions(({ archived }) => archived) && !isSearching;
  const onSearchKey = (event: KeyboardEvent): void => {
    if (isComposing(event.nativeEvent)) return;
    if (event.key === 'Enter') event.currentTarget.closest('nav')?.querySelector<HTMLElement>('.session-open')?.click();
    if (event.key === 'Escape') {
      event.preventDefault();
      if (query === '') runCommand('focus-composer');
      setQuery('');
    }
  };
  return (
    <nav className="side-pane" aria-label="Sessions" onKeyDown={moveWithArrows}>
      <PaneHead>
        <ServerMenu />
        <span className="toolbar-gap" />
        <IconButton label="New chat" icon={SquarePen} onClick={() => runCommand('new-chat')} />
      </PaneHead>
      <div className="session-tools">
        <input
          id={SEARCH_ID}
          className="input"
          type="search"
          aria-label="Search all chats"
          placeholder="Search all chats"
          maxLength={500}
          value={query}
          onChange={({ target }) => setQuery(target.value)}
          onKeyDown={onSearchKey}
        />
        {isInArchive ? (
          <div className="archive-head">
            <IconButton id={LEAVE_ARCHIVE_ID} label="Back to chats" icon={ArrowLeft} onClick={leaveArchive} />
            <h2>Archived chats</h2>
          </div>
        ) : (
          <div>
            <ProjectMenu />
            <span className="toolbar-gap" />
            <ProfileMenu />
            <IconButton id={SHOW_ARCHIVE_ID} label="Archived chats" icon={Archive} onClick={showArchived} />
          </div>
        )}
      </div>
      {isSearching ? <SearchResults query={query} /> : <ChatRows />}
      <footer className="session-foot">
        <IconButton label="Settings" icon={Settings} onClick={() => runCommand('settings')} />
        <button type="button" className="text-button" onClick={() => runCommand('memory')}>
          <Sparkles size={16} /> Hermes
        </button>
        <span className="toolbar-gap" />
        <IconButton label="Logs" icon={ScrollText} onClick={() => runCommand('logs')} />
      </footer>
    </nav>
  );
}

function leaveArchive(): void {
  flushSync(() => setFilter({ archived: false }));
  document.getElementById(SHOW_ARCHIVE_ID)?.focus();
}

function moveWithArrows(event: KeyboardEvent): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const stops = [
    ...event.currentTarget.querySelectorAll<HTMLElement>(`#${SEARCH_ID}, #${LEAVE_ARCHIVE_ID}, .session-open`),
  ];
  const at = stops.findIndex((stop) => stop === event.target);
  if (!step || at < 0 || isComposing(event.nativeEvent)) return;
  event.preventDefault();
  stops[at + step]?.focus();
}
