import { useCallback, useMemo, useState } from 'react';
import { isReport } from '#shared/work';
import { useChat } from '../chat/chat-store';
import { pendingRow, type Row, RowBuilder } from './rows';

export interface Rows {
  count: number;
  rowAt: (index: number) => Row | undefined;
  /** Keeps its identity while the keys stay the same, since the list lays out every row again when it changes. */
  keyAt: (index: number) => string;
  /** Changes when the user sends something. */
  lastPromptKey: string | undefined;
}

/** The rows of a chat. A streamed chunk costs nothing for the turns that have settled. */
export function useRows(): Rows {
  const turns = useChat((chat) => chat.turns);
  const open = useChat((chat) => chat.open);
  const outbox = useChat((chat) => chat.outbox);
  const [builder] = useState(() => new RowBuilder());

  const settled = useMemo(() => turns.flatMap((turn) => builder.rowsOf(turn)), [builder, turns]);
  const tail = useMemo(
    () =>
      open
        ? builder.rowsOf(open)
        : outbox.filter(({ state }) => state === 'waiting').map(({ message }) => pendingRow(message)),
    [builder, open, outbox],
  );
  const tailKeys = tail.map(({ key }) => key).join(' ');
  const keyAt = useMemo(() => {
    const keys = tailKeys.split(' ');
    return (index: number) => settled[index]?.key ?? keys[index - settled.length] ?? '';
  }, [settled, tailKeys]);
  const rowAt = useCallback((index: number) => settled[index] ?? tail[index - settled.length], [settled, tail]);

  const [lastPromptKey, setLastPromptKey] = useState<string>();
  // A report comes unasked, and must not take the reader from their place.
  const sending = tail.find((row) => row.type === 'prompt' && !isReport(row.prompt))?.key;
  if (sending !== undefined && sending !== lastPromptKey) setLastPromptKey(sending);

  return { count: settled.length + tail.length, rowAt, keyAt, lastPromptKey };
}
