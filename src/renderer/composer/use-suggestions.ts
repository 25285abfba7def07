import { type KeyboardEvent, useState } from 'react';
import type { Notice } from '#shared/chat';
import { commandBeingTyped, isTypedInFull, suggestCommands } from '#shared/command-menu';
import { listCommands, runsTurn } from '#shared/slash';
import { useChat } from '../chat/chat-store';
import { useAnswer } from '../ui/use-answer';
import { callComposer } from './attaching';

export interface Suggestion {
  /** Replaces the word being typed. */
  text: string;
  label: string;
  hint?: string | null;
  description?: string;
  source?: string;
}

export interface Suggestions {
  name: 'Commands' | 'Files';
  options: Suggestion[];
  problems: string[];
  active: number;
  choose: (option: Suggestion) => void;
  /** Gives whether the key was the menu's. */
  onKey: (event: KeyboardEvent) => boolean;
}

/** What the user has done with the menu, since the word and the notice last changed. */
interface Moved {
  word: string;
  refusal: Notice | null;
  active: number;
  dismissed: boolean;
}

/** Commands after a leading slash, and paths after an @, for the word that ends at the caret. */
export function useSuggestions(
  chatId: string,
  text: string,
  caret: number,
  replace: (from: number, words: string) => void,
): Suggestions | null {
  const session = useChat((chat) => chat.session);
  const refusal = useChat(({ notice }) =>
    notice?.type === 'terminal-only' || notice?.type === 'trouble' ? notice : null,
  );
  const [moved, setMoved] = useState<Moved>({ word: '', refusal: null, active: 0, dismissed: false });
  const before = text.slice(0, caret);
  const word = commandBeingTyped(text, caret) ?? /(?<=^|\s)@\S*$/.exec(before.slice(-500))?.[0] ?? '';
  const isSlash = word.startsWith('/');
  const isPath = word.startsWith('@');
  const { value: user, isStale } = useAnswer(`${chatId} ${isSlash}`, async () =>
    isSlash ? callComposer('composer.commands', { chatId }) : null,
  );
  const paths = useAnswer(`${chatId} ${isPath && word}`, async () =>
    isPath ? callComposer('composer.paths', { chatId, start: word.slice(1) }) : null,
  );

  const typed = word.slice(1).toLowerCase();
  const isPartial = isStale || session.commands.length === 0;
  const options: Suggestion[] = isSlash
    ? suggestCommands(listCommands(session.commands, user?.commands ?? []), text, isPartial).map((command) => ({
        ...command,
        label: `/${command.name}`,
        text: `/${command.name}${command.hint || runsTurn(command) ? ' ' : ''}`,
      }))
    : (paths.value ?? [])
        .filter((path) => path.toLowerCase().startsWith(typed))
        .map((path) => ({ label: path, text: `@${path}${path.endsWith('/') ? '' : ' '}` }));
  // The menu would cover the notice that says why the command in the composer was not sent.
  if (moved.word !== word || moved.refusal !== refusal)
    setMoved({ word, refusal, active: 0, dismissed: refusal !== null && refusal !== moved.refusal });
  if (word === '' || moved.dismissed || options.length === 0) return null;

  const active = Math.min(moved.active, options.length - 1);
  const choose = (option: Suggestion): void => replace(word === text ? 0 : caret - word.length, option.text);
  const isComplete = (option: Suggestion): boolean => (isSlash ? isTypedInFull(word, option) : option.text === word);
  const onKey = ({ key, shiftKey }: KeyboardEvent): boolean => {
    const option = options[active];
    const step = { ArrowDown: 1, ArrowUp: -1 }[key];
    if (step) setMoved({ ...moved, active: (active + step + options.length) % options.length });
    else if (key === 'Escape') setMoved({ ...moved, dismissed: true });
    // Enter on a command that is already complete sends it.
    else if (option && !shiftKey && (key === 'Tab' || (key === 'Enter' && !isComplete(option)))) choose(option);
    else return false;
    return true;
  };
  return {
    name: isSlash ? 'Commands' : 'Files',
    options,
    problems: isSlash ? (user?.problems ?? []) : [],
    active,
    choose,
    onKey,
  };
}
