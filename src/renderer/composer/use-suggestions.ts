import { type KeyboardEvent, useEffect, useEffectEvent, useState } from 'react';
import type { Notice } from '#shared/chat';
import { commandBeingTyped, isTypedInFull, mayReplace, suggestCommands } from '#shared/command-menu';
import { matchOf } from '#shared/fuzzy';
import { listCommands, runsTurn } from '#shared/slash';
import { useChat } from '../chat/chat-store';
import { hostPlatform } from '../shell/window-store';
import { useAnswer } from '../ui/use-answer';
import { callComposer } from './attaching';
import { asListed } from './path-options';
import { usePaths } from './use-paths';

export interface Suggestion {
  /** Replaces the word being typed. */
  text: string;
  label: string;
  /** The letters of the label that were typed. */
  marks?: readonly number[];
  hint?: string | null;
  description?: string;
  source?: string;
}

export interface Suggestions {
  name: 'Commands' | 'Files';
  options: Suggestion[];
  problems: string[];
  note: string | null;
  /** The option that Enter takes. -1 where Enter sends what was typed. */
  active: number;
  choose: (option: Suggestion) => void;
  /** Gives whether the key was the menu's. */
  onKey: (event: KeyboardEvent) => boolean;
}

/** What the user has done with the menu, since the word and the notice last changed. */
interface Moved {
  word: string;
  refusal: Notice | null;
  /** The label that the arrow keys led to, which holds while answers change the list. */
  picked?: string;
  /** Set where the best path was asked for before the answer for this word had come. */
  wantsBest?: boolean;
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
  const [moved, setMoved] = useState<Moved>({ word: '', refusal: null, dismissed: false });
  const before = text.slice(0, caret);
  const word = commandBeingTyped(text, caret) ?? /(?<=^|\s)@\S*$/.exec(before.slice(-500))?.[0] ?? '';
  const isSlash = word.startsWith('/');
  const { value: user, isStale } = useAnswer(`${chatId} ${isSlash}`, async () =>
    isSlash ? callComposer('composer.commands', { chatId }) : null,
  );
  const paths = usePaths(chatId, word.startsWith('@') ? asListed(word.slice(1), hostPlatform()) : null);

  const isPartial = isStale || session.commands.length === 0;
  const options: Suggestion[] = isSlash
    ? suggestCommands(listCommands(session.commands, user?.commands ?? []), text, isPartial).map((command) => ({
        ...command,
        label: `/${command.name}`,
        marks: matchOf(word.slice(1), `/${command.name}`)?.marks,
        text: `/${command.name}${command.hint || runsTurn(command) ? ' ' : ''}`,
      }))
    : paths.options.map(({ path, marks }) => ({
        label: path,
        marks,
        text: `@${path}${path.endsWith('/') ? '' : ' '}`,
      }));
  const [best] = options;
  const choose = (option: Suggestion): void => replace(word === text ? 0 : caret - word.length, option.text);

  const isBestDue = moved.word === word && moved.wantsBest && !paths.isPending;
  // The choice changes the word, and that clears the wish.
  const takeBest = useEffectEvent(() => best && choose(best));
  useEffect(() => {
    if (isBestDue) takeBest();
  }, [isBestDue]);

  // The menu would cover the notice that says why the command in the composer was not sent.
  if (moved.word !== word || moved.refusal !== refusal)
    setMoved({ word, refusal, dismissed: refusal !== null && refusal !== moved.refusal });
  else if (isBestDue && !best) setMoved({ ...moved, wantsBest: false });
  if (word === '' || moved.dismissed || (!best && paths.note === null)) return null;

  const picked = options.findIndex(({ label }) => label === moved.picked);
  const active = picked < 0 && best && (!isSlash || mayReplace(word, best.label, isPartial)) ? 0 : picked;
  const isComplete = (option: Suggestion): boolean => (isSlash ? isTypedInFull(word, option) : option.text === word);
  const onKey = ({ key, shiftKey }: KeyboardEvent): boolean => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[key];
    const option = options[active];
    // Enter on a command that is already complete sends it.
    const entersOption = option ? !isComplete(option) : paths.isIndexing;
    const takes = !shiftKey && (key === 'Tab' || (key === 'Enter' && entersOption));
    const waits = paths.isPending && picked < 0 && !best?.text.startsWith(word);
    if (key === 'Escape') setMoved({ ...moved, wantsBest: false, dismissed: true });
    else if (takes && waits) setMoved({ ...moved, wantsBest: true });
    else if (!best || !(step || takes)) return false;
    else if (step) setMoved({ ...moved, picked: options.at(Math.max(-1, active + step) % options.length)?.label });
    else choose(option ?? best);
    return true;
  };
  return {
    name: isSlash ? 'Commands' : 'Files',
    options,
    problems: isSlash ? (user?.problems ?? []) : [],
    note: paths.note,
    active,
    choose,
    onKey,
  };
}
