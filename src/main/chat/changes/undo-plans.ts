// What an undo or a redo has to take back, and what it is recorded as.
import type { Step } from '#main/changes/snapshot';
import type { UndonePart, UndoRecord } from '#main/store/change-records';
import type { ChangeTarget } from '#shared/changes';
import type { Listing } from './lists';
import { marksIn, partsIn, undoneParts } from './undone-parts';

export interface Plan {
  /** Newest first. */
  steps: Step[];
  parts: UndonePart[];
}

/** `listings` are oldest first. What is undone already is left out, so asking twice does no more than asking once. */
export function planUndo(
  undoId: string,
  listings: Omit<Listing, 'repository'>[],
  { file: wanted, edits, editCount }: Pick<ChangeTarget, 'file' | 'edits'> & Pick<UndonePart, 'editCount'>,
  undos: UndoRecord[],
): Plan {
  const standing = undoneParts(undos);
  const plans = listings.toReversed().map(({ setId, range, files }) => {
    const markOf = marksIn(standing, setId);
    const parts = files.flatMap((file): UndonePart[] => {
      const { key, path, version, renamedFrom } = file;
      const { undone, hasNothingLeft } = markOf(file);
      if (undone === 'all' || hasNothingLeft || (wanted !== undefined && key !== wanted)) return [];
      const left = edits?.filter((index) => !undone.includes(index));
      const keys: UndonePart['keys'] = renamedFrom ? [key, renamedFrom.key] : [key];
      return left?.length === 0
        ? []
        : [{ undoId, setId, path, keys, version, ...(left && { edits: left, editCount }) }];
    });
    const isWhole = wanted === undefined && parts.length === files.length;
    const step = isWhole ? { range } : { range, files: parts.flatMap(({ keys }) => keys), edits: parts[0]?.edits };
    return { step, parts };
  });
  const needed = plans.filter(({ parts }) => parts.length > 0);
  return { steps: needed.map(({ step }) => step), parts: needed.flatMap(({ parts }) => parts) };
}

/**
 * A redo takes back what the undos themselves did to the folder, and so also returns an edit that one overwrote. Where
 * one undo took back several turns' changes to a file, they come back together.
 */
export function planRedo(target: ChangeTarget, undos: UndoRecord[]): Plan {
  const standing = undoneParts(undos);
  const asked = Map.groupBy(partsIn(standing, target), ({ undoId }) => undoId);
  const plans = undos.toReversed().flatMap(({ id, range, parts: all }) => {
    const files = new Set(asked.get(id)?.flatMap(({ keys }) => keys));
    if (files.size === 0) return [];
    const parts = standing.filter(({ undoId, keys }) => undoId === id && keys.some((key) => files.has(key)));
    const step = parts.length === all.length ? { range } : { range, files: parts.flatMap(({ keys }) => keys) };
    return { step, parts };
  });
  return { steps: plans.map(({ step }) => step), parts: plans.flatMap(({ parts }) => parts) };
}
