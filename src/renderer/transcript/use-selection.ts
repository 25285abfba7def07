import { defaultRangeExtractor, type Range as RowRange } from '@tanstack/react-virtual';
import { type KeyboardEvent, type RefObject, useCallback, useEffect, useMemo, useState } from 'react';
import { flushSync } from 'react-dom';
import { useChatStore } from '../chat/chat-store';
import { isPressed } from '../commands/keyboard';
import { type SelectedRows, SelectionKeeper } from './selection-keeper';
import { indexOfRow, type Rows } from './use-rows';

interface Selecting {
  /** The rows to mount: those in view, and all that the selection touches. */
  rangeExtractor: (range: RowRange) => number[];
  /** Makes Select all take the whole of what is loaded, and nothing beside the transcript. */
  onKeyDown: (event: KeyboardEvent) => void;
}

export function useSelection(view: RefObject<HTMLElement | null>, { count, keyAt }: Rows): Selecting {
  const chat = useChatStore();
  const [selected, setSelected] = useState<SelectedRows | null>(null);
  const [keeper] = useState(() => new SelectionKeeper(setSelected));
  useEffect(() => (view.current ? keeper.watch(view.current) : undefined), [keeper, view]);
  useEffect(() => chat.subscribe(() => keeper.note()), [chat, keeper]);

  const ends = useMemo(
    () => selected?.map((key) => (key === null ? null : indexOfRow({ count, keyAt }, key))) ?? [],
    [selected, count, keyAt],
  );
  const rangeExtractor = useCallback((range: RowRange) => withSelected(defaultRangeExtractor(range), ends), [ends]);
  const onKeyDown = (event: KeyboardEvent): void => {
    if (!isPressed(event.nativeEvent, 'CmdOrCtrl+A')) return;
    event.preventDefault();
    flushSync(() => setSelected([keyAt(0), keyAt(count - 1)]));
    keeper.selectAll();
  };
  return { rangeExtractor, onKeyDown };
}

/** An end that is null reaches as far as the rows in view. One that is -1 is in a row that has gone. */
function withSelected(inView: number[], ends: (number | null)[]): number[] {
  const reached = ends.flatMap((end) => end ?? inView).filter((index) => index >= 0);
  if (reached.length === 0) return inView;
  const [first, last] = [Math.min(...reached), Math.max(...reached)];
  const selected = Array.from({ length: last - first + 1 }, (_, index) => first + index);
  return [...new Set([...inView, ...selected])].sort((a, b) => a - b);
}
