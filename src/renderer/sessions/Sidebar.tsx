import './Sidebar.css';
import { ScrollText, Settings, SquarePen } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import { runCommand } from '../commands/actions';
import { ServerMenu } from '../servers/ServerMenu';
import { PaneHead } from '../shell/PaneHead';
import { IconButton } from '../ui/IconButton';
import { isComposing } from '../ui/keys';
import { ChatRows } from './ChatRows';
import { ProfileMenu, ProjectMenu } from './FilterMenus';
import { SEARCH_ID } from './navigation';
import { SearchResults } from './SearchResults';

export function Sidebar(): ReactNode {
  const [query, setQuery] = useState('');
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
        <div>
          <ProjectMenu />
          <ProfileMenu />
        </div>
      </div>
      {query.trim() === '' ? <ChatRows /> : <SearchResults query={query} />}
      <footer className="session-foot">
        <IconButton label="Settings" icon={Settings} onClick={() => runCommand('settings')} />
        <IconButton label="Logs" icon={ScrollText} onClick={() => runCommand('logs')} />
      </footer>
    </nav>
  );
}

function moveWithArrows(event: KeyboardEvent): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const stops = [...event.currentTarget.querySelectorAll<HTMLElement>(`#${SEARCH_ID}, .session-open`)];
  const at = stops.findIndex((stop) => stop === event.target);
  if (!step || at < 0 || isComposing(event.nativeEvent)) return;
  event.preventDefault();
  stops[at + step]?.focus();
}
