import './ChangeList.css';
import type { VirtualItem } from '@tanstack/react-virtual';
import {
  type KeyboardEvent,
  type ReactNode,
  type Ref,
  useEffect,
  useImperativeHandle,
  useLayoutEffect,
  useRef,
} from 'react';
import type { ListedFile } from '#shared/changes';
import { useChatStore } from '../chat/chat-store';
import { useComments, useWantedComment } from '../comments/comments';
import { isTextField } from '../ui/keys';
import { rowIndexOf, useCopy } from './copy-lines';
import { STANDING_NOTE } from './coverage-notes';
import { useDiffStyle } from './diff-style';
import { actOnKey } from './key-actions';
import { filesNear } from './layout';
import type { ReviewAction } from './review-keys';
import { RowActions } from './row-actions';
import { RowContent } from './RowContent';
import { rowKey } from './rows';
import type { Scope, UncoveredEdit } from './scopes';
import { useCursor } from './use-cursor';
import { useLayout } from './use-layout';
import { useLinePicking } from './use-line-picking';
import { reveal, useVirtualRows } from './use-virtual-rows';

export interface ChangeListHandle {
  act: (action: ReviewAction, isRepeat: boolean) => void;
  /** Goes to that file, or with none to where the reader is. */
  show: (path: string | undefined) => void;
}

interface Props {
  ref: Ref<ChangeListHandle>;
  scope: Scope;
  folder: string;
  files: ListedFile[];
  uncovered: UncoveredEdit[];
}

/** Chromium would glide to where the end was, which moves as the files on the way are read. */
function jumpToEnd(event: KeyboardEvent<HTMLElement>): void {
  if (event.key !== 'End' || event.shiftKey || event.defaultPrevented || isTextField(document.activeElement)) return;
  event.preventDefault();
  event.currentTarget.scrollTop = event.currentTarget.scrollHeight;
}

/** One virtual list over all files and lines. */
export function ChangeList({ ref, scope, folder, files, uncovered }: Props): ReactNode {
  const chat = useChatStore();
  const view = useRef<HTMLDivElement>(null);
  const setId = scope.listId ?? '';
  const { isSplit } = useDiffStyle();
  const comments = useComments(setId);
  const { layout, reader, readings, folds } = useLayout({ setId, files, uncovered, comments, isSplit });
  const actions = new RowActions({ chat, scope, folder, layout, readings, folds });
  const cursor = useCursor(layout);
  const side = isSplit ? cursor.side : null;
  const selected = useCopy(view, layout, cursor.picked && { ...cursor.picked, side });
  const wantedId = useWantedComment(({ id }) => id);
  const wanted = wantedId === null ? -1 : layout.rows.findIndex((row) => row.type === 'comment' && row.id === wantedId);
  const pinned = [cursor.index, wanted, ...selected.map(layout.indexOf)];
  const { virtualizer, items } = useVirtualRows(view, layout, cursor.key, pinned);

  const { startIndex = 0, endIndex = 0 } = virtualizer.range ?? {};
  useEffect(() => {
    const inView = Array.from({ length: endIndex - startIndex + 1 }, (_, offset) => startIndex + offset);
    reader.want(filesNear(layout, [...inView, cursor.index], startIndex, endIndex));
    return () => reader.want([]);
  }, [reader, layout, startIndex, endIndex, cursor.index]);

  const done = useRef(cursor.move);
  useLayoutEffect(() => {
    const row = view.current?.querySelector<HTMLElement>('[data-cursor]');
    if (!cursor.move || cursor.move === done.current || !row) return;
    done.current = cursor.move;
    reveal(virtualizer, row, cursor.move.toTop);
    if (document.activeElement === document.body || view.current?.parentElement?.contains(document.activeElement))
      row.focus({ preventScroll: true });
  });

  /** The cursor's row if it is in view, else the first that is. */
  const place = (): number => {
    const { scrollTop = 0, clientHeight = 0 } = view.current ?? {};
    const seen = items.filter(({ start, end }) => end > scrollTop && start < scrollTop + clientHeight);
    if (seen.some(({ index }) => index === cursor.index)) return cursor.index;
    return seen.find(({ index }) => layout.rows[index]?.type !== 'end')?.index ?? 0;
  };
  useImperativeHandle(ref, () => ({
    act: (action, isRepeat) => {
      getSelection()?.removeAllRanges();
      // A header that is stuck to the top is in view, though its place is not.
      const isStuck = cursor.index === layout.boundsOf(place())[0] && !/^(?:next|previous)-/.test(action);
      actOnKey(action, { layout, cursor, actions, from: isStuck ? cursor.index : place(), side, isRepeat });
    },
    show: (path) => {
      const file = files.find((each) => each.path === path);
      if (file) folds.setOpen(file.key, true);
      const index = file
        ? layout.indexOf(rowKey(file.key, 'header'))
        : layout.rows.findIndex((row) => row.type === 'uncovered' && row.edit.diff.path === path);
      cursor.moveTo(index < 0 ? place() : index, { toTop: index >= 0 });
    },
  }));

  const picking = useLinePicking(layout, cursor, actions, side);

  const { anchor = -1, head = -1 } = cursor.picked ?? {};
  const drawRow = ({ index, key, start }: VirtualItem, top: number): ReactNode => {
    const row = layout.rows[index];
    if (!row || row.type === 'end') return null;
    const isPicked = anchor !== head && index >= Math.min(anchor, head) && index <= Math.max(anchor, head);
    return (
      <div
        key={key}
        ref={virtualizer.measureElement}
        className="change-row"
        style={row.type === 'header' ? undefined : { top: start - top }}
        tabIndex={-1}
        data-index={index}
        data-type={row.type}
        data-cursor={index === cursor.index || undefined}
        data-picked={isPicked || undefined}
      >
        <RowContent {...{ row, index, actions, comments, isSplit }} onRetry={(file) => reader.retry(file.key)} />
      </div>
    );
  };
  const drawFile = ([header, rows]: [number, VirtualItem[]]): ReactNode => {
    const [first, top] = [layout.rows[header], rows[0]?.start ?? 0];
    const bottom = virtualizer.measurementsCache[layout.boundsOf(header)[1]]?.start ?? top;
    return (
      <div
        key={first?.key}
        role="group"
        aria-label={first?.type === 'uncovered' ? first.edit.diff.path : first?.file.path}
        className={first?.file ? 'change-file' : 'change-uncovered'}
        style={{ top, height: bottom - top }}
      >
        {rows.map((item) => drawRow(item, top))}
      </div>
    );
  };

  return (
    <div
      ref={view}
      className="change-list"
      role="region"
      aria-label="Changed files"
      tabIndex={0}
      data-picks={side}
      onFocus={({ target }) => cursor.rest(rowIndexOf(target))}
      onKeyDown={jumpToEnd}
      {...picking}
    >
      <div className="change-rows" style={{ height: virtualizer.getTotalSize() }}>
        {[...Map.groupBy(items, ({ index }) => layout.boundsOf(index)[0])].map(drawFile)}
      </div>
      <p className="changes-standing">{STANDING_NOTE}</p>
    </div>
  );
}
