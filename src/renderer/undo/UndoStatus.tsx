import './undo.css';
import { LoaderCircle } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import type { ChatChanges, UnfinishedUndo } from '#shared/changes';
import { counted } from '#shared/counted';
import { callChanges } from '../changes/calls';
import { type ChatStore, useChat, useChatStore } from '../chat/chat-store';
import { focusComposer } from '../composer/focus';
import { attempt } from '../ui/toast-store';
import type { Direction } from './ConflictDialog';
import { FileList } from './FileList';
import { cancelUndo, recover, useAwaited } from './undoing';

const NAMES = { undo: 'Undo', redo: 'Redo' };

/** What snapshots and undo are doing, where the user has to wait or to choose. */
export function UndoStatus(): ReactNode {
  const isHoldingPrompt = useChat(({ changes }) => changes.isHoldingPrompt);
  const undoing = useChat(({ changes }) => changes.undoing);
  const unfinished = useChat(({ changes }) => changes.unfinished);
  const action = useAwaited(useChat(({ id }) => id)) ?? undoing?.action;
  return (
    <>
      {unfinished && <Unfinished undo={unfinished} />}
      {undoing?.waitsFor.length ? <Waiting {...undoing} /> : action && <Writing action={action} />}
      {isHoldingPrompt && <HeldPrompt />}
    </>
  );
}

function Waiting({ action, waitsFor }: NonNullable<ChatChanges['undoing']>): ReactNode {
  const chats = new Intl.ListFormat('en').format(waitsFor.map((title) => `“${title}”`));
  return (
    <div className="notice undo-notice">
      <LoaderCircle className="spinner" size={14} />
      <p role="status">
        {NAMES[action]} waits for {chats} to finish working in this folder.
      </p>
      <Leave label="Cancel" act={cancelUndo} />
    </div>
  );
}

function Writing({ action }: { action: Direction }): ReactNode {
  return useIsLong() ? (
    <div className="notice undo-notice">
      <LoaderCircle className="spinner" size={14} />
      <p role="status">{action === 'redo' ? 'Making the changes again…' : 'Putting the files back…'}</p>
    </div>
  ) : null;
}

/** Most writes end sooner, and a notice that came and went would only shake the transcript. */
const LONG_MS = 600;

function useIsLong(): boolean {
  const [isLong, setIsLong] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setIsLong(true), LONG_MS);
    return () => clearTimeout(timer);
  }, []);
  return isLong;
}

function HeldPrompt(): ReactNode {
  return (
    <div className="notice undo-notice">
      <LoaderCircle className="spinner" size={14} />
      <p role="status">
        Your message waits while a snapshot of the folder is taken.{' '}
        <span className="quiet">Without it, this turn cannot be undone.</span>
      </p>
      <Leave
        label="Go on without it"
        act={(chat) => attempt(callChanges('changes.goOn', { chatId: chat.getState().id }))}
      />
    </div>
  );
}

function Unfinished({ undo }: { undo: UnfinishedUndo }): ReactNode {
  const { action, paths } = undo;
  return (
    <section className="notice undo-unfinished" aria-label={`Unfinished ${action}`}>
      <p role="status">
        <strong>{action === 'undo' ? 'An undo' : 'A redo'} was cut short.</strong> Nothing is lost, but{' '}
        {counted(paths.length, 'file')} may be as before it or as after it.
      </p>
      <FileList name={`Files of the ${action}`} files={paths.map((path) => ({ path }))} />
      <div className="actions">
        <Leave label="Finish" act={(chat) => recover(chat, undo, 'finish')} />
        <Leave label="Take back" act={(chat) => recover(chat, undo, 'take-back')} />
      </div>
    </section>
  );
}

/** A button that makes its notice go, and so hands the focus to the composer. */
function Leave({ label, act }: { label: string; act: (chat: ChatStore) => void }): ReactNode {
  const chat = useChatStore();
  const onClick = (): void => {
    focusComposer(chat);
    act(chat);
  };
  return (
    <button type="button" className="button" onClick={onClick}>
      {label}
    </button>
  );
}
