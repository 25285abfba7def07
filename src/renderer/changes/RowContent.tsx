import { ChevronDown, ChevronRight, Redo2, SquareArrowOutUpRight, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ListedFile } from '#shared/changes';
import { linesLabel } from '#shared/comments';
import { counted } from '#shared/counted';
import type { LineComment } from '#shared/transcript/model';
import { CommentBox } from '../comments/CommentBox';
import { Picture } from '../files/FileBody';
import { DiffView } from '../output/DiffView';
import { VisibleText } from '../output/VisibleText';
import { FailureCard } from '../ui/FailureCard';
import { IconButton } from '../ui/IconButton';
import { OMISSION_REASONS } from './coverage-notes';
import { targetAt } from './cursor';
import { factsOf, hasHunks } from './file-facts';
import { isLongFold } from './file-rows';
import { LineCounts } from './LineCounts';
import { gutterOf, Lines } from './Lines';
import type { RowActions } from './row-actions';
import { estimatedSize } from './row-sizes';
import { type FoldRow, hasBody, type Row } from './rows';

type RowOf<Type> = Extract<Row, { type: Type }>;

interface Props {
  row: Row;
  index: number;
  actions: RowActions;
  comments: LineComment[];
  isSplit: boolean;
  onRetry: (file: ListedFile) => void;
}

export function RowContent({ row, index, actions, comments, isSplit, onRetry }: Props): ReactNode {
  switch (row.type) {
    case 'header':
      return <Header row={row} index={index} actions={actions} />;
    case 'fold':
      return <Fold row={row} actions={actions} />;
    case 'line':
      return <Lines row={row} isSplit={isSplit} />;
    case 'comment': {
      const comment = comments.find(({ id }) => id === row.id);
      return (
        <div className="change-comment" style={gutterOf(row.comparison)}>
          {comment && <CommentBox comment={comment} />}
        </div>
      );
    }
    case 'pending':
      return (
        <p className="change-remark" style={{ height: estimatedSize(row) }}>
          <span className="file-loading">Reading…</span>
        </p>
      );
    case 'whole':
      return <Whole row={row} onRetry={() => onRetry(row.file)} />;
    case 'uncovered':
      return (
        <>
          <p className="change-reason">
            No Undo: {row.edit.why ? OMISSION_REASONS[row.edit.why] : 'no snapshot has it'}. This is the edit as
            Hermes’s tool reported it.
          </p>
          <DiffView diff={row.edit.diff} />
        </>
      );
    case 'end':
      return null;
  }
}

function Header({ row, index, actions }: { row: RowOf<'header'>; index: number; actions: RowActions }): ReactNode {
  const { file, isOpen } = row;
  const { path, lines, undone } = file;
  const isPartly = undone !== 'all' && undone.length > 0;
  const Chevron = isOpen ? ChevronDown : ChevronRight;
  const facts = factsOf(file).join(' · ');
  const revert = (action: 'undo' | 'redo'): ReactNode => (
    <IconButton
      label={`${action === 'undo' ? 'Undo' : 'Redo'} ${path}`}
      icon={action === 'undo' ? Undo2 : Redo2}
      {...whileBlocked(actions)}
      onClick={() => actions.revert(row, action)}
    />
  );
  const name = (
    <>
      <code className="clipped" title={path}>
        <bdi dir="ltr">
          <VisibleText text={path} showsBreaks />
        </bdi>
      </code>{' '}
      {lines && <LineCounts {...lines} />}{' '}
      <span className="change-facts clipped" title={facts}>
        <VisibleText text={facts} showsBreaks />
      </span>{' '}
      {(undone === 'all' || isPartly) && <span className="chip">{isPartly ? 'Partly undone' : 'Undone'}</span>}
    </>
  );
  return (
    <div className="change-header">
      {hasBody(file) ? (
        <button type="button" className="change-name" aria-expanded={isOpen} onClick={() => actions.toggle(index)}>
          <Chevron size={14} />
          {name}
        </button>
      ) : (
        <span className="change-name">{name}</span>
      )}
      {(undone === 'all' ? file.before : file.after) && (
        <IconButton label={`Open ${path}`} icon={SquareArrowOutUpRight} onClick={() => actions.open(index)} />
      )}
      {actions.offersUndo && isPartly && revert('redo')}
      {actions.offersUndo && revert(undone === 'all' ? 'redo' : 'undo')}
    </div>
  );
}

function whileBlocked({ whyNoUndo }: RowActions): { disabled?: boolean; title?: string } {
  return whyNoUndo === null ? {} : { disabled: true, title: whyNoUndo };
}

function Fold({ row, actions }: { row: FoldRow; actions: RowActions }): ReactNode {
  const { file, hidden, hunk } = row;
  const action = targetAt(row, 'undo') ? 'undo' : 'redo';
  const where = hunk && `${linesLabel(hunk.lines)} of ${file.path}`;
  return (
    <div className="change-fold">
      {hidden && (
        <button type="button" title={`Show ${linesLabel(hidden)}`} onClick={() => actions.unfold(row)}>
          {counted(hidden.to - hidden.from + 1, 'unchanged line')}
        </button>
      )}
      {hidden && isLongFold(hidden) && (
        <button
          type="button"
          className="change-show-all"
          aria-label={`Show all of ${linesLabel(hidden)}`}
          onClick={() => actions.unfold(row, true)}
        >
          Show all
        </button>
      )}
      {!hidden && hunk && <span className="change-place">{linesLabel(hunk.lines)}</span>}
      <span className="grow" />
      {where && hasHunks(file) && actions.offersUndo && (
        <>
          {action === 'redo' && <span className="chip">Undone</span>}
          {targetAt(row, action) && (
            <button
              type="button"
              aria-label={action === 'undo' ? `Undo hunk: revert ${where}` : `Redo hunk: ${where}`}
              {...whileBlocked(actions)}
              onClick={() => actions.revert(row, action)}
            >
              {action === 'undo' ? 'Revert' : 'Redo'}
            </button>
          )}
        </>
      )}
    </div>
  );
}

/** A file that has no lines to show. */
function Whole({ row: { file, reading }, onRetry }: { row: RowOf<'whole'>; onRetry: () => void }): ReactNode {
  switch (reading.type) {
    case 'binary':
      return <p className="change-remark">A binary file, whose contents cannot be shown</p>;
    case 'failed':
      return (
        <FailureCard failure={reading.failure} heading="This file’s changes could not be read.">
          <button type="button" className="button" onClick={onRetry}>
            Try again
          </button>
        </FailureCard>
      );
    case 'image':
      return (
        <div className="change-pictures">
          {(['before', 'after'] as const).map((side) => {
            const url = reading[side];
            return (
              url && (
                <div key={side}>
                  <span className="label">{side}</span>
                  <Picture key={url} url={url} name={`${file.path}, ${side}`} size={file[side]?.size ?? 0} />
                </div>
              )
            );
          })}
        </div>
      );
  }
}
