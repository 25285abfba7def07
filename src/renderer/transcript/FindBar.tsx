import { ChevronDown, ChevronUp, X } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useMemo, useState } from 'react';
import { useChat, useChatStore } from '../chat/chat-store';
import { focusComposer } from '../composer/focus';
import { callSessions } from '../sessions/session-store';
import { IconButton } from '../ui/IconButton';
import { isComposing } from '../ui/keys';
import { useAnswer } from '../ui/use-answer';
import { closeFind, findFieldId, type Match, setTarget } from './find-store';
import { matchesIn } from './matches';
import type { Rows } from './use-rows';

const TYPING_PAUSE_MS = 200;

/** The main process loads every page and result that holds the words; they are then counted here, newest first. */
export function FindBar({ rows: { unfolded } }: { rows: Rows }): ReactNode {
  const chat = useChatStore();
  const chatId = useChat((view) => view.id);
  const [text, setText] = useState('');
  const isRunning = useChat((view) => view.open !== null);
  const [picked, setPicked] = useState<Match>();
  const { failure, isStale } = useAnswer(
    text,
    async () => text && callSessions('sessions.loadMatches', { chatId, text }),
    TYPING_PAUSE_MS,
  );
  const matches = useMemo(
    () => (text === '' || isStale ? [] : unfolded().flatMap((row) => matchesIn(row, text))),
    [unfolded, text, isStale],
  );
  const kept = matches.findIndex((match) => match.itemKey === picked?.itemKey && match.nth === picked.nth);
  const place = kept === -1 ? matches.length - 1 : kept;
  // A later match that streams in must not take the reader from this one.
  if (isRunning && kept === -1 && place >= 0) setPicked(matches[place]);
  // Each streamed chunk makes the matches anew, and must not scroll to the same one again.
  const { turnId, rowKey, itemKey, isWork = false, nth = 0, words = '' } = matches[place] ?? {};
  useEffect(() => {
    setTarget(chat, turnId && rowKey && itemKey ? { turnId, rowKey, itemKey, isWork, nth, words } : null);
  }, [chat, turnId, rowKey, itemKey, isWork, nth, words]);

  const move = (step: number): void => setPicked(matches.at((place + step) % matches.length));
  const close = (): void => {
    closeFind(chat);
    focusComposer(chat);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (isComposing(event.nativeEvent) || (event.key !== 'Enter' && event.key !== 'Escape')) return;
    event.preventDefault();
    if (event.key === 'Escape') close();
    else move(event.shiftKey ? 1 : -1);
  };
  const found = matches.length === 0 ? 'No matches' : `${place + 1} of ${matches.length}`;
  return (
    <search className="find">
      <input
        id={findFieldId(chat)}
        className="input"
        aria-label="Find in chat"
        placeholder="Find in chat"
        autoFocus
        maxLength={500}
        value={text}
        onChange={({ target }) => {
          setText(target.value);
          setPicked(undefined);
        }}
        onKeyDown={onKeyDown}
      />
      <span className="quiet figure" aria-live="polite" title={failure?.cause}>
        {text !== '' && (isStale ? 'Searching…' : failure ? `${found} in what is loaded` : found)}
      </span>
      <IconButton label="Earlier match" icon={ChevronUp} onClick={() => move(-1)} />
      <IconButton label="Later match" icon={ChevronDown} onClick={() => move(1)} />
      <IconButton label="Close find" icon={X} onClick={close} />
    </search>
  );
}
