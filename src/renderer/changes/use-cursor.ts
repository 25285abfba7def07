import { useState } from 'react';
import type { Side } from './comparison';
import { type Cursor, cursorAt, cursorIndex, type Direction } from './cursor';
import type { Layout } from './layout';

/** Lines that the reader has picked, by the keys of their rows. They stay picked while a comment has the focus. */
interface Picked {
  anchor: string;
  head: string;
}

/** A request to focus the cursor's row and bring it into view. */
interface Move {
  toTop: boolean;
}

export interface CursorState {
  key: string | undefined;
  /** -1 before the reader has gone into the list. */
  index: number;
  picked: { anchor: number; head: number } | null;
  side: Side;
  move: Move | null;
  setSide: (side: Side) => void;
  /** Follows the focus. */
  rest: (index: number) => void;
  moveTo: (index: number, how?: { toTop?: boolean; seeks?: Direction; extend?: boolean }) => void;
}

export function useCursor(layout: Layout): CursorState {
  const [cursor, setCursor] = useState<Cursor | null>(null);
  const [picked, setPicked] = useState<Picked | null>(null);
  const [side, setSide] = useState<Side>('after');
  const [move, setMove] = useState<Move | null>(null);
  const index = cursor ? cursorIndex(layout, cursor) : -1;
  const [anchor, head] = picked ? [layout.indexOf(picked.anchor), layout.indexOf(picked.head)] : [-1, -1];
  const range = anchor >= 0 && head >= 0 ? { anchor, head } : null;

  const moveTo: CursorState['moveTo'] = (to, { toTop = false, seeks, extend = false } = {}) => {
    const row = layout.rows[to];
    if (!row) return;
    const from = extend && picked && range && layout.rows[anchor]?.file === row.file ? picked.anchor : row.key;
    setCursor(cursorAt(layout, to, seeks));
    setPicked(row.type === 'line' ? { anchor: from, head: row.key } : null);
    setMove({ toTop });
  };
  // The file that it waited in has been read.
  if (cursor?.seeks && layout.rows[index]?.key !== cursor.key) moveTo(index);

  const rest = (at: number): void => {
    const row = layout.rows[at];
    if (!row || row.key === cursor?.key) return;
    setCursor(cursorAt(layout, at));
    if (row.type !== 'comment' && at !== head)
      setPicked(row.type === 'line' ? { anchor: row.key, head: row.key } : null);
  };
  return { key: cursor?.key, index, picked: range, side, move, setSide, rest, moveTo };
}
