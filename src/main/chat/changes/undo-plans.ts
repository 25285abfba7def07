// What an undo or a redo has to take back, and what it is recorded as.
import { foldersAbove } from '#main/changes/keys';
import type { Range, Step } from '#main/changes/snapshot';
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
 * one undo took back several turns' changes to a file, under any of its names, they come back together.
 * `keysIn` gives the paths that differ in a range.
 */
export async function planRedo(
  target: ChangeTarget,
  undos: UndoRecord[],
  keysIn: (range: Range) => Promise<string[]>,
): Promise<Plan> {
  const standing = undoneParts(undos);
  const asked = Map.groupBy(partsIn(standing, target), ({ undoId }) => undoId);
  const plan: Plan = { steps: [], parts: [] };
  for (const { id, range, parts: all } of undos.toReversed()) {
    const wanted = asked.get(id);
    if (!wanted) continue;
    const parts = withSameFiles(
      wanted,
      standing.filter(({ undoId }) => undoId === id),
    );
    const files = keysOf(parts);
    const isWhole = parts.length === all.length;
    const displaced = isWhole ? [] : displacedBy(files, new Set(await keysIn(range)).difference(keysOf(all)));
    plan.steps.push(isWhole ? { range } : { range, files: [...files, ...displaced] });
    plan.parts = plan.parts.concat(parts);
  }
  return plan;
}

function keysOf(parts: UndonePart[]): Set<string> {
  return new Set(parts.flatMap(({ keys }) => keys));
}

/** The wanted parts, and all that share a path with them, directly or through a chain of renames. */
function withSameFiles(wanted: UndonePart[], all: UndonePart[]): UndonePart[] {
  const files = keysOf(wanted);
  const parts = all.filter(({ keys }) => keys.some((key) => files.has(key)));
  return parts.length === wanted.length ? parts : withSameFiles(parts, all);
}

/** A name cannot be both a file and a folder, so putting a file back may have removed others above or below it. */
function displacedBy(files: Set<string>, others: Set<string>): string[] {
  const above = new Set([...files].flatMap(foldersAbove));
  return [...others].filter((key) => above.has(key) || foldersAbove(key).some((folder) => files.has(folder)));
}
