import type { Side } from './comparison';
import { type Direction, step, type Stride } from './cursor';
import type { Layout } from './layout';
import type { ReviewAction } from './review-keys';
import type { RowActions } from './row-actions';
import type { CursorState } from './use-cursor';

interface Situation {
  layout: Layout;
  cursor: CursorState;
  actions: RowActions;
  /** The cursor's row if it is in view, else the first that is. */
  from: number;
  side: Side | null;
  isRepeat: boolean;
}

const MOVES: Partial<Record<ReviewAction, [Stride, Direction]>> = {
  'next-file': ['file', 1],
  'previous-file': ['file', -1],
  'next-hunk': ['hunk', 1],
  'previous-hunk': ['hunk', -1],
  'next-line': ['line', 1],
  'previous-line': ['line', -1],
};

export function actOnKey(action: ReviewAction, { layout, cursor, actions, from, side, isRepeat }: Situation): void {
  const [stride, direction] = MOVES[action] ?? [];
  if (stride && direction) {
    const seeks = stride === 'hunk' ? direction : undefined;
    return cursor.moveTo(step(layout, from, stride, direction), { toTop: stride === 'file', seeks });
  }
  const row = layout.rows[from];
  // No key acts on a row that the reader cannot see, or did not go to.
  if (!row || from !== cursor.index) return cursor.moveTo(from);
  if (action === 'extend-down' || action === 'extend-up')
    return cursor.moveTo(nextLine(layout, from, action === 'extend-down' ? 1 : -1), { extend: true });
  if (isRepeat) return;
  switch (action) {
    case 'left':
    case 'right':
      return cursor.setSide(action === 'left' ? 'before' : 'after');
    case 'comment': {
      const line = row.type === 'comment' ? nextLine(layout, from, -1) : from;
      const { anchor, head } = cursor.picked ?? { anchor: line, head: line };
      return actions.comment(anchor, head, side);
    }
    case 'undo':
    case 'redo':
      return actions.revert(row, action);
    case 'open':
      return actions.open(from);
    case 'enter':
      if (row.type === 'fold') actions.unfold(row);
      else if (row.type === 'header') actions.toggle(from);
      return;
    case 'fold':
      actions.toggle(from);
      return cursor.moveTo(layout.boundsOf(from)[0]);
    default:
      return;
  }
}

/** The next line of the same file, or the same row if there is none. */
function nextLine(layout: Layout, from: number, direction: Direction): number {
  const [header, end] = layout.boundsOf(from);
  for (let index = from + direction; index > header && index < end; index += direction)
    if (layout.rows[index]?.type === 'line') return index;
  return from;
}
