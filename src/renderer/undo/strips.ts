// What the strips at the end of a turn say.
import { type Caveat, type ChangeSet, type Totals, totalsOf } from '#shared/changes';
import { counted } from '#shared/counted';
import { editsIn } from '#shared/transcript/edits';
import type { Turn } from '#shared/transcript/model';
import { parseDiff } from '../output/diff-lines';

export interface Strip {
  /** Its set's id, or its turn's where there is no set. */
  id: string;
  label: string;
  /** Null where no line is known to have changed, as with a rename or an image. */
  lines: Pick<Totals, 'added' | 'removed'> | null;
  /** Null where it cannot be undone. */
  undone: ChangeSet['undone'] | null;
  hints: string[];
}

const CAVEAT_HINTS: Record<Caveat['type'], string> = {
  'other-chats': 'another chat worked here too',
  late: 'may include your own later edits',
  backend: 'Hermes’s tools run elsewhere',
};

/** A turn's set is told of once it is whole. Background work may never end, and so is shown as far as it has got. */
export function hasStrip({ kind, isOpen, isRewound, files, omitted }: ChangeSet): boolean {
  return !isRewound && (kind === 'background' || !isOpen) && files + omitted.length > 0;
}

export function stripsOf(turn: Turn, allSets: ChangeSet[]): Strip[] {
  const sets = allSets.filter(({ turnId }) => turnId === turn.id);
  const own = sets.findLast(({ kind }) => kind === 'turn');
  const hasNoSnapshots = !own || (own.failure !== null && !own.isOpen);
  return [...(hasNoSnapshots ? fromEditTools(turn, own?.id ?? turn.id) : []), ...sets.filter(hasStrip).map(fromSet)];
}

function fromSet({ id, kind, files, added, removed, undone, caveats, omitted }: ChangeSet): Strip {
  const uncovered =
    files === 0
      ? `Undo does not cover ${omitted.length === 1 ? 'it' : 'them'}`
      : `${counted(omitted.length, 'more file')} that Undo does not cover`;
  return {
    id,
    label: `${counted(files || omitted.length, 'file')} changed${kind === 'background' ? ' by background work' : ''}`,
    lines: added + removed > 0 ? { added, removed } : null,
    undone: files > 0 ? undone : null,
    hints: [...caveats.map(({ type }) => CAVEAT_HINTS[type]), ...(omitted.length > 0 ? [uncovered] : [])],
  };
}

function fromEditTools(turn: Turn, id: string): Strip[] {
  const diffs = editsIn(turn);
  if (diffs.length === 0) return [];
  const { added, removed } = totalsOf(diffs.map((diff) => ({ lines: parseDiff(diff) })));
  const label = `${counted(new Set(diffs.map(({ path }) => path)).size, 'file')} changed`;
  const hints = ['no snapshot, so no Undo, and what commands changed is not counted'];
  return [{ id, label, lines: { added, removed }, undone: null, hints }];
}
