import { type ReactNode, useId } from 'react';
import { type ChangeSet, type ListedFile, totalsOf } from '#shared/changes';
import { counted } from '#shared/counted';
import { useChatStore } from '../chat/chat-store';
import { redo, undo } from '../undo/undoing';
import { LineCounts } from './LineCounts';
import { type Scope, whyNoUndo } from './scopes';

interface Props {
  scope: Scope;
  /** Absent until they are listed. */
  files: ListedFile[] | undefined;
  /** How many files only an edit tool's call tells of. */
  uncovered: number;
}

export function ChangesHead({ scope: { set, listId }, files, uncovered }: Props): ReactNode {
  const totals = files ? totalsOf(files) : set;
  const count = totals?.files ?? 0;
  const remarks = [
    uncovered > 0 && (count > 0 ? `and ${uncovered.toLocaleString('en')} without Undo` : 'without Undo'),
    set?.isRewound && 'rewound',
    set?.undone === 'all' && 'undone',
  ].filter(Boolean);
  return (
    <div className="changes-head">
      {count + uncovered > 0 && (
        <h2 className="figure">
          {counted(count || uncovered, 'file')} {totals && <LineCounts {...totals} />}{' '}
          <span className="quiet">{remarks.join(' · ')}</span>
        </h2>
      )}
      <span className="grow" />
      {set && listId !== null && count > 0 && <SetActions set={set} />}
    </div>
  );
}

function SetActions({ set }: { set: ChangeSet }): ReactNode {
  const chat = useChatStore();
  const reasonId = useId();
  const reason = whyNoUndo(set);
  const noun = set.kind === 'turn' ? 'turn' : 'background work';
  const target = { setId: set.id };
  const isUndone = set.undone === 'all';
  return (
    <>
      {reason && (
        <small id={reasonId} className="quiet">
          {reason}
        </small>
      )}
      {set.undone === 'some' && (
        <button type="button" className="button" onClick={() => redo(chat, target)}>
          Redo {noun}
        </button>
      )}
      <button
        type="button"
        className="button"
        disabled={reason !== null}
        aria-describedby={reason ? reasonId : undefined}
        onClick={() => (isUndone ? redo : undo)(chat, target)}
      >
        {isUndone ? 'Redo' : 'Undo'} {noun}
      </button>
    </>
  );
}
