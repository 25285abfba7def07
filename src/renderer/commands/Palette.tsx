import './Palette.css';
import { Check } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import { Dialog } from '../ui/Dialog';
import { isComposing } from '../ui/keys';
import { Marked } from '../ui/Marked';
import { OptionList } from '../ui/OptionList';
import { attempt, toast } from '../ui/toast-store';
import { type Entry, isNoGuess, type Ranked } from './entries';
import { leavePalette } from './leave-palette';
import { type Choice, type Source, useEntries } from './use-entries';

const EVERYTHING = { title: 'Command palette', field: 'Action, chat or server' };

const LISTS: Record<Choice, typeof EVERYTHING> = {
  chat: { title: 'Go to a chat', field: 'Name of a chat' },
  'chat-beside': { title: 'Open a chat beside', field: 'Name of a chat' },
  model: { title: 'Choose the model', field: 'Search, or type provider:model' },
  effort: { title: 'Choose the reasoning effort', field: 'Level of effort' },
  mode: { title: 'Choose the mode', field: 'Name of a mode' },
  folder: { title: 'Choose the working folder', field: 'Recent folder, or a path' },
};

/** A server that is slow to list its chats must not hold up a command for long. */
const WAIT_FOR_LISTS_MS = 1000;

const PAGE = 8;
const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1, PageDown: PAGE, PageUp: -PAGE };

export default function Palette({ choice, chat, run }: Source): ReactNode {
  const [text, setText] = useState('');
  /** The entry that the arrow keys led to, which holds while answers change the list. */
  const [picked, setPicked] = useState<string | null>(null);
  /** The query at an Enter that waits for the lists. What is typed after it belongs to what comes next. */
  const [entered, setEntered] = useState<string | null>(null);
  const [linesAhead, setLinesAhead] = useState<string[]>([]);
  const query = entered ?? text;
  const { entries, isLoading, note } = useEntries({ choice, chat, run }, query);
  const { title, field } = choice ? LISTS[choice] : EVERYTHING;
  const startsAtCurrent = query === '' && choice !== null && choice !== 'chat';
  const isActive = ({ id, isCurrent }: Entry): boolean =>
    picked === null ? startsAtCurrent && isCurrent === true : id === picked;
  const active = Math.max(0, entries.findIndex(isActive));
  const chosen = entries[active];
  // A typed path is in full, but may turn out not to exist.
  const isSure = (entry: Ranked): boolean => choice !== 'folder' && isNoGuess(entry, query);
  const isSettled = !isLoading || picked !== null || query === '' || (chosen !== undefined && isSure(chosen));

  const choose = (entry: Entry | undefined): void => {
    setEntered(null);
    setLinesAhead([]);
    const lines = [...linesAhead, text.slice(query.length)];
    // A list of values stays open over a refusal, which it shows, so that a mistyped path can be mended.
    if (!entry || (entry.whyNot && choice !== null)) return setText(query + lines.join(' '));
    const { whyNot, tellsRemedy, go } = entry;
    attempt(leavePalette(whyNot && !tellsRemedy ? () => toast(whyNot) : go, lines));
  };
  const chooseBest = useEffectEvent(() => choose(chosen));
  const isDue = entered !== null && (isSettled || chosen?.isCommand === true);
  useEffect(() => {
    const timer = isDue ? setTimeout(chooseBest, isSettled ? 0 : WAIT_FOR_LISTS_MS) : undefined;
    return () => clearTimeout(timer);
  }, [isDue, isSettled]);

  const type = (next: string): void => {
    setText(next);
    setPicked(null);
    if (next.startsWith(query)) return;
    setEntered(null);
    setLinesAhead([]);
  };
  const enter = (): void => {
    if (entered === null) return isSettled ? choose(chosen) : setEntered(query);
    setLinesAhead([...linesAhead, text.slice(query.length)]);
    setText(query);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (isComposing(event.nativeEvent)) return;
    const step = STEPS[event.key];
    const completes = event.key === 'Tab' && !event.shiftKey && choice === 'folder';
    const completion = picked === null ? entries.find(({ label }) => query !== '' && label !== query) : chosen;
    if (step) setPicked(entries[stepped(active, step, entries.length)]?.id ?? null);
    else if (completes && completion?.aside) type(`${completion.label.replace(/[\\/]$/, '')}/`);
    else if (event.key !== 'Enter') return;
    else enter();
    event.preventDefault();
  };
  return (
    <Dialog title={title}>
      <div className="palette">
        <input
          className="input"
          role="combobox"
          aria-label={field}
          aria-expanded={entries.length > 0}
          aria-controls={chosen && 'palette'}
          aria-activedescendant={chosen && `palette-${active}`}
          placeholder={field}
          spellCheck={false}
          dir="auto"
          ref={takeFocus}
          value={text}
          onChange={({ target }) => type(target.value)}
          onKeyDown={onKeyDown}
        />
        {chosen && (
          <OptionList
            id="palette"
            name="Results"
            options={entries}
            active={active}
            onChoose={choose}
            attributesOf={({ whyNot, isCurrent }) => ({ 'aria-disabled': Boolean(whyNot), 'aria-current': isCurrent })}
          >
            {(entry) => <EntryLine entry={entry} showsKind={choice === null || entry.aside === 'Archived chat'} />}
          </OptionList>
        )}
        <p className="quiet" role="status">
          {!chosen &&
            (isLoading ? 'Looking… ' : query ? 'Nothing has that name. ' : 'There is nothing to choose yet. ')}
          {chosen && entered !== null && 'Looking… '}
          {note}
        </p>
      </div>
    </Dialog>
  );
}

/** Before the next key, but after the dialog has noted where to give the focus back, which `autoFocus` is too early for. */
function takeFocus(field: HTMLInputElement | null): void {
  queueMicrotask(() => field?.focus());
}

/** An arrow goes round, and a page stops at the end. */
function stepped(from: number, step: number, count: number): number {
  return Math.abs(step) === 1 ? (from + step + count) % count : Math.min(count - 1, Math.max(0, from + step));
}

function EntryLine({ entry, showsKind }: { entry: Ranked; showsKind: boolean }): ReactNode {
  const { label, marks, aside, detail, isCurrent, whyNot } = entry;
  return (
    <>
      <span className="palette-words">
        <span className="palette-label" dir="auto">
          <Marked text={label} marks={marks} />
        </span>
        {(whyNot || detail) && <small>{whyNot || detail}</small>}
      </span>
      {isCurrent && <Check size={14} role="img" aria-label="Current" />}
      {showsKind && aside && <small>{aside}</small>}
    </>
  );
}
