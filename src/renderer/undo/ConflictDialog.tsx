import './undo.css';
import { memo, type ReactNode, useCallback, useState } from 'react';
import type { Conflict, ConflictChoice } from '#shared/changes';
import { counted } from '#shared/counted';
import { VisibleText } from '../output/VisibleText';
import { Dialog } from '../ui/Dialog';
import { closeDialog } from '../ui/dialog-store';

/** `take-back` reverses an undo or a redo that was cut short. */
export type Direction = 'undo' | 'redo' | 'take-back';

export type Choices = ReadonlyMap<string, ConflictChoice>;

export interface ConflictQuestion {
  direction: Direction;
  conflicts: Conflict[];
  /** The user has already chosen for other conflicts of this undo. */
  isAgain: boolean;
}

interface Props extends ConflictQuestion {
  /** The chat's title, where the user has gone on to another. */
  otherChat: string | null;
  onChosen: (choices: Choices) => void;
}

const WORDS: Record<Direction, { action: string; loss: string }> = {
  undo: { action: 'Undo', loss: 'A file that you put back anyway loses its later edits. Redo brings them back.' },
  redo: { action: 'Redo', loss: 'A file that you put back anyway loses its later edits. Undo brings them back.' },
  'take-back': { action: 'Take back', loss: 'A file that you put back anyway loses its later edits.' },
};

export default function ConflictDialog({ direction, conflicts, isAgain, otherChat, onChosen }: Props): ReactNode {
  const forAll = (choice: ConflictChoice): Choices =>
    new Map(conflicts.map(({ key, canOverwrite }) => [key, canOverwrite ? choice : 'skip']));
  const [choices, setChoices] = useState(() => forAll('skip'));
  const choose = useCallback(
    (key: string, choice: ConflictChoice) => setChoices((before) => new Map(before).set(key, choice)),
    [],
  );
  const free = conflicts.filter(({ canOverwrite }) => canOverwrite);
  const [common, ...others] = new Set(free.map(({ key }) => choices.get(key)));
  const { action, loss } = WORDS[direction];
  return (
    <Dialog title={counted(conflicts.length, 'file conflicts', 'files conflict')} wide>
      <p>
        <strong>Nothing was written.</strong> {otherChat && `This is about the chat “${otherChat}”. `}
        {isAgain && 'More has changed since you chose, and your other choices still hold. '}
        Choose what to do with each file. Those with no conflict then go back too.
      </p>
      <div className="conflicts">
        {free.length > 1 && (
          <div className="conflict">
            <strong className="grow">All files</strong>
            <Choice
              label="All files"
              value={others.length === 0 ? common : undefined}
              onChange={(choice) => setChoices(forAll(choice))}
            />
          </div>
        )}
        <ul aria-label="Files that conflict" tabIndex={free.length === 0 ? 0 : undefined}>
          {conflicts.map((conflict) => (
            <Row key={conflict.key} conflict={conflict} choice={choices.get(conflict.key)} onChange={choose} />
          ))}
        </ul>
      </div>
      {free.length > 0 && <p className="quiet">{loss}</p>}
      <div className="actions ending">
        <button type="button" className="button" onClick={closeDialog}>
          Cancel
        </button>
        <button type="button" className="button primary" onClick={() => onChosen(choices)}>
          {action}
        </button>
      </div>
    </Dialog>
  );
}

interface RowProps {
  conflict: Conflict;
  choice: ConflictChoice | undefined;
  onChange: (key: string, choice: ConflictChoice) => void;
}

const Row = memo(function Row({ conflict: { key, path, reason, canOverwrite }, choice, onChange }: RowProps) {
  return (
    <li className="conflict">
      <p className="grow">
        <code>
          <VisibleText text={path} showsBreaks />
        </code>{' '}
        <span className="quiet">{reason}</span>
      </p>
      {canOverwrite ? (
        <Choice label={path} value={choice} onChange={(chosen) => onChange(key, chosen)} />
      ) : (
        <span className="conflict-kept quiet">Stays as it is now</span>
      )}
    </li>
  );
});

interface ChoiceProps {
  label: string;
  /** Absent where the files that it stands for differ. */
  value: ConflictChoice | undefined;
  onChange: (choice: ConflictChoice) => void;
}

function Choice({ label, value, onChange }: ChoiceProps): ReactNode {
  return (
    <select
      className="input"
      aria-label={label}
      value={value ?? ''}
      onChange={({ target }) => onChange(target.value === 'overwrite' ? 'overwrite' : 'skip')}
    >
      {!value && (
        <option value="" disabled>
          As chosen below
        </option>
      )}
      <option value="skip">Keep as it is now</option>
      <option value="overwrite">Put it back anyway</option>
    </select>
  );
}
