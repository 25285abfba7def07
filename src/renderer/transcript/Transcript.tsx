import './Transcript.css';
import { elementScroll, useVirtualizer } from '@tanstack/react-virtual';
import { ArrowDown } from 'lucide-react';
import { type ReactNode, useDeferredValue, useEffect, useLayoutEffect, useRef, useState } from 'react';
import { useChatStore } from '../chat/chat-store';
import { EarlierMessages, loadEarlier } from './EarlierMessages';
import { hasOpenedIn, onExpandedChange } from './expanded';
import { closeFind, useFind } from './find-store';
import { FindBar } from './FindBar';
import { holdFoldsWhileRead, onFoldChosen } from './folds';
import { Follower } from './follower';
import { keepPlace, offsetOf, placeToOpen } from './place';
import { isLookingAt } from './reading';
import { RowContent } from './RowContent';
import { estimateHeight } from './rows';
import { useFollowBeforePaint } from './use-follow-before-paint';
import { useRows } from './use-rows';
import { useSelection } from './use-selection';
import { useTarget } from './use-target';

/** Room above the first row for "Load earlier messages". It is always there, so that its going moves nothing. */
const HEAD_PX = 40;

const OVERSCAN_ROWS = 2;

/** Earlier messages start to load when the reader scrolls to within this of the top. */
const LOAD_WITHIN_PX = 400;

/** Mount it anew for each chat. */
export function Transcript(): ReactNode {
  const chat = useChatStore();
  const rows = useRows();
  const { count, rowAt, keyAt, lastPromptKey } = rows;
  const finding = useFind((find) => find.open);
  const view = useRef<HTMLDivElement>(null);
  const [away, setAway] = useState(false);
  const [opened] = useState(() => ({ ...placeToOpen(chat, rows), lastPromptKey }));
  const [follower] = useState(() => new Follower(setAway, opened.top === null));
  const { rangeExtractor, onKeyDown } = useSelection(view, rows);
  // The rows beyond the view's edges cost as much as those in it, so a chat is first painted without them.
  const overscan = useDeferredValue(count > 0 ? OVERSCAN_ROWS : 0, 0);

  const list = useVirtualizer<HTMLDivElement, HTMLDivElement>({
    count,
    getScrollElement: () => view.current,
    getItemKey: keyAt,
    estimateSize: (index) => estimateHeight(rowAt(index)),
    overscan,
    rangeExtractor,
    paddingStart: HEAD_PX,
    paddingEnd: 12,
    // The list keeps the reader's place when rows are put in above. Keeping to the end is the follower's job.
    anchorTo: 'end',
    scrollEndThreshold: -Infinity,
    initialOffset: (instance) => offsetOf(opened, instance, rows),
    initialMeasurementsCache: opened.measured,
    initialRect: opened.rect,
    scrollToFn: (offset, options, instance) => follower.ownScroll(() => elementScroll(offset, options, instance)),
  });
  const items = list.getVirtualItems();

  useLayoutEffect(() => (view.current ? follower.watch(view.current) : undefined), [follower]);
  useLayoutEffect(() => () => keepPlace(chat, list, follower.isFollowing), [chat, list, follower]);
  useLayoutEffect(() => {
    if (opened.top === null || lastPromptKey !== opened.lastPromptKey) follower.showSent();
  }, [follower, opened, lastPromptKey]);
  useFollowBeforePaint(list, rows, follower);
  useEffect(() => onExpandedChange(chat.getState().id, follower.onDisclosure), [chat, follower]);
  useEffect(() => onFoldChosen(chat, follower.onDisclosure), [chat, follower]);
  useEffect(
    () =>
      holdFoldsWhileRead(chat, (turnId) => {
        if (hasOpenedIn(chat.getState().id, turnId)) return true;
        return view.current !== null && isLookingAt({ view: view.current, isFollowing: follower.isFollowing }, turnId);
      }),
    [chat, follower],
  );

  useEffect(() => () => closeFind(chat), [chat, lastPromptKey]);
  useTarget(view, rows, {
    hold: () => follower.hold(),
    goToRow: (index) => list.scrollToOffset(list.getOffsetForIndex(index, 'start')?.[0] ?? 0),
  });

  return (
    <div className="transcript-frame">
      {finding && <FindBar rows={rows} />}
      <div
        ref={view}
        className="transcript"
        role="log"
        aria-label="Transcript"
        aria-live="off"
        tabIndex={0}
        onKeyDown={onKeyDown}
        onScroll={({ currentTarget }) => {
          if (currentTarget.scrollTop < LOAD_WITHIN_PX && !follower.isFollowing && list.scrollDirection === 'backward')
            loadEarlier(chat);
        }}
      >
        <div className="column transcript-rows" style={{ height: list.getTotalSize() }}>
          <EarlierMessages height={HEAD_PX} />
          <div className="transcript-window" style={{ top: items[0]?.start }}>
            {items.map(({ key, index, start }, place) => {
              const above = items[place - 1];
              // Selected rows stay mounted however far they are from those in view.
              const gap = above && above.index < index - 1 ? { marginTop: start - above.end } : undefined;
              const row = rowAt(index);
              return (
                <div
                  key={key}
                  ref={list.measureElement}
                  data-index={index}
                  data-row={key}
                  data-turn={row?.turnId}
                  style={gap}
                >
                  <RowContent row={row} />
                </div>
              );
            })}
          </div>
        </div>
      </div>
      {away && (
        <button type="button" className="button jump" onClick={() => follower.jumpToEnd()}>
          <ArrowDown size={14} /> Jump to latest
        </button>
      )}
    </div>
  );
}
