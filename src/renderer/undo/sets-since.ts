import type { ChangeSet } from '#shared/changes';
import type { ChatView } from '#shared/chat';

type View = Pick<ChatView, 'turns' | 'changes'>;

/** The sets of that turn and of all later ones, oldest first. */
export function setsSince({ turns, changes }: View, turnId: string): ChangeSet[] {
  const from = turns.findLastIndex(({ id }) => id === turnId);
  const ids = new Set(from < 0 ? [] : turns.slice(from).map(({ id }) => id));
  return changes.sets.filter((set) => ids.has(set.turnId) && !set.isRewound);
}

/** Whether the main process is worth asking for files to put back. A set that is open may turn out to have some. */
export function mayPutBack(sets: ChangeSet[]): boolean {
  return sets.some(({ failure, isOpen, files, undone }) => !failure && (isOpen || (files > 0 && undone !== 'all')));
}

/** Whether some of what those turns changed would stay, whatever is put back. */
export function leavesSome(sets: ChangeSet[]): boolean {
  return sets.some(({ failure, omitted }) => failure !== null || omitted.length > 0);
}
