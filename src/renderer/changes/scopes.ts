import { type ChangeSet, type Omission, WHOLE_CHAT } from '#shared/changes';
import { editsIn } from '#shared/transcript/edits';
import type { FileDiff, Turn } from '#shared/transcript/model';

/** The scope that follows the newest turn. Any other is `WHOLE_CHAT`, a set's id, or that of a turn with no set. */
export const THIS_TURN = 'this-turn';

/** What the tab shows. */
export interface Scope {
  id: string;
  label: string;
  /** What to ask the main process for, or null where there are no snapshots to list. */
  listId: string | null;
  /** The one set that is shown, if it is one. */
  set: ChangeSet | null;
  sets: ChangeSet[];
  /** The turn whose edit tools are consulted. The whole chat consults all, and background work none. */
  turnId: string | null;
}

/** An edit tool's change that no snapshot has. `why` is null where its whole turn has none. */
export interface UncoveredEdit {
  diff: FileDiff;
  why: Omission | null;
}

/** An earlier turn, or background work, that the menu offers. */
export interface ScopeChoice {
  id: string;
  title: string;
  startedAt: number;
  set: ChangeSet | null;
}

export function setOfTurn(sets: ChangeSet[], turnId: string | undefined): ChangeSet | undefined {
  return sets.findLast((set) => set.kind === 'turn' && set.turnId === turnId);
}

function titleOf({ kind, title }: ChangeSet): string {
  return kind === 'background' ? `Background work${title && ` after “${title}”`}` : title || 'A turn with no prompt';
}

function promptOf({ prompt }: Turn): string {
  return prompt?.text.trim().slice(0, 80) || 'A turn with no prompt';
}

/** A scope whose set or turn is gone falls back to the newest turn. */
export function resolveScope(id: string, sets: ChangeSet[], turns: Turn[], newestId: string | undefined): Scope {
  if (id === WHOLE_CHAT) {
    const listId = sets.some(({ failure }) => !failure) ? WHOLE_CHAT : null;
    return { id, label: 'Whole chat', listId, set: null, sets, turnId: null };
  }
  const ofSet = (set: ChangeSet | undefined): Pick<Scope, 'listId' | 'set' | 'sets'> => ({
    listId: set && !set.failure ? set.id : null,
    set: set ?? null,
    sets: set ? [set] : [],
  });
  const set = sets.find((each) => each.id === id);
  if (set) return { id, label: titleOf(set), ...ofSet(set), turnId: set.kind === 'turn' ? set.turnId : null };
  const turn = turns.find((each) => each.id === id);
  if (turn) return { id, label: promptOf(turn), ...ofSet(setOfTurn(sets, id)), turnId: turn.id };
  return { id: THIS_TURN, label: 'This turn', ...ofSet(setOfTurn(sets, newestId)), turnId: newestId ?? null };
}

/** All but the newest turn, newest first. */
export function scopeChoices(sets: ChangeSet[], turns: Turn[], newestId: string | undefined): ScopeChoice[] {
  const newest = setOfTurn(sets, newestId);
  const withoutSet = turns.filter(
    (turn) => turn.id !== newestId && !setOfTurn(sets, turn.id) && editsIn(turn).length > 0,
  );
  return [
    ...sets
      .filter((set) => set !== newest)
      .map((set) => ({ id: set.id, title: titleOf(set), startedAt: set.startedAt, set })),
    ...withoutSet.map((turn) => ({ id: turn.id, title: promptOf(turn), startedAt: turn.startedAt, set: null })),
  ].sort((a, b) => b.startedAt - a.startedAt);
}

export function includesTurn({ id, turnId }: Scope, turn: string): boolean {
  return id === WHOLE_CHAT || turnId === turn;
}

export function uncoveredEdits(sets: ChangeSet[], turnId: string, diffs: FileDiff[]): UncoveredEdit[] {
  const set = setOfTurn(sets, turnId);
  if (!set || set.failure) return diffs.map((diff) => ({ diff, why: null }));
  const reasons = new Map(set.omitted.map(({ path, why }) => [path, why]));
  return diffs.flatMap((diff) => {
    // A patch of several files has a list of paths in place of one.
    const why = [diff.path, ...diff.path.split(', ')].map((path) => reasons.get(path)).find(Boolean);
    return why ? [{ diff, why }] : [];
  });
}

/** Why nothing of a set can be undone for now. */
export function whyNoUndo({ kind, isOpen }: ChangeSet): string | null {
  return kind === 'turn' && isOpen ? 'Undo is possible once the turn has ended' : null;
}
