import { ChevronDown, Folder } from 'lucide-react';
import type { ReactNode } from 'react';
import { FolderMenu } from '../servers/FolderMenu';
import { useShowsProviderForm } from '../setup/ask-for-provider';
import { useWindow } from '../shell/window-store';
import { isBlank, useChat } from './chat-store';

/** What stands over a transcript with nothing in it. */
export function EmptyChat(): ReactNode {
  const blank = useChat((chat) => isBlank(chat) && chat.agent.type !== 'failed');
  const loading = useChat(({ history, turns }) => history.loading === 'latest' && turns.length === 0);
  const folder = useChat((chat) => chat.folder);
  const isDemo = useWindow(({ server }) => server.kind === 'demo');
  const showsForm = useShowsProviderForm();
  if (loading) return <p className="empty-chat quiet late">Loading this chat…</p>;
  if (!blank || showsForm) return null;
  return (
    <div className="empty-chat">
      <h2>What shall we work on?</h2>
      {isDemo && (
        <p className="quiet">
          This is a scripted stand-in for Hermes. Try #markdown, #tools, #risky, #edit, #suite, #ask, #delegate or
          #background, or / for its skills.
        </p>
      )}
      <FolderMenu
        trigger={
          <button className="button" aria-label={`Working folder: ${folder ?? 'home'}`}>
            <Folder size={14} />
            <span className="clipped">{folder ?? '~'}</span>
            <ChevronDown size={12} />
          </button>
        }
      />
    </div>
  );
}
