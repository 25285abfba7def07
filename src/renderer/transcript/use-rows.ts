import { useCallback, useMemo, useState } from 'react';
import { isReport } from '#shared/work';
import { acrossVisits, useChat, useChatStore } from '../chat/chat-store';
import { useSetting } from '../shell/window-store';
import { hasStrip } from '../undo/strips';
import { useFolds } from './folds';
import { pendingRow, type Row, RowBuilder } from './rows';

export interface Rows {
  count: number;
  rowAt: (index: number) => Row | undefined;
  /** Keeps its identity while the keys stay the same, since the list lays out every row again when it changes. */
  keyAt: (index: number) => string;
  /** All rows as they are with nothing folded, to search in. */
  unfolded: () => Row[];
  /** Changes when the user sends something. */
  lastPromptKey: string | undefined;
}

const buildersOf = acrossVisits(() => ({ lines: new RowBuilder(true), cards: new RowBuilder(false) }));

/** The rows of a chat. A streamed chunk costs nothing for the turns that have settled. */
export function useRows(): Rows {
  const turns = useChat((chat) => chat.turns);
  const open = useChat((chat) => chat.open);
  const outbox = useChat((chat) => chat.outbox);
  const sets = useChat((chat) => chat.changes.sets);
  const folds = useFolds();
  const asLines = useSetting('toolCalls') === 'line';
  const builder = buildersOf(useChatStore())[asLines ? 'lines' : 'cards'];

  const settled = useMemo(() => {
    const changed = new Set(sets.filter(hasStrip).map(({ turnId }) => turnId));
    return turns.flatMap((turn) => builder.rowsOf(turn, folds.get(turn.id)?.from, changed.has(turn.id)));
  }, [builder, turns, folds, sets]);
  const pending = useMemo(
    () => outbox.filter(({ state }) => state === 'waiting').map(({ message }) => pendingRow(message)),
    [outbox],
  );
  const tail = open ? builder.rowsOf(open, folds.get(open.id)?.from) : pending;
  const tailKeys = tail.map(({ key }) => key).join(' ');
  const keyAt = useMemo(() => {
    const keys = tailKeys.split(' ');
    return (index: number) => settled[index]?.key ?? keys[index - settled.length] ?? '';
  }, [settled, tailKeys]);
  const rowAt = useCallback((index: number) => settled[index] ?? tail[index - settled.length], [settled, tail]);
  const unfolded = useCallback(
    () => [...turns.flatMap((turn) => builder.unfolded(turn)), ...(open ? builder.unfolded(open) : pending)],
    [builder, turns, open, pending],
  );

  // A report comes unasked, and must not take the reader from their place.
  const sending = tail.find((row) => row.type === 'prompt' && !isReport(row.prompt))?.key;
  const [lastPromptKey, setLastPromptKey] = useState(sending);
  if (sending !== undefined && sending !== lastPromptKey) setLastPromptKey(sending);

  return { count: settled.length + tail.length, rowAt, keyAt, unfolded, lastPromptKey };
}

/** -1 where no row has the key. */
export function indexOfRow({ count, keyAt }: Pick<Rows, 'count' | 'keyAt'>, key: string): number {
  return Array.from({ length: count }, (_, index) => keyAt(index)).indexOf(key);
}
