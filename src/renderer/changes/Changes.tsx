import './changes.css';
import { type KeyboardEvent, type ReactNode, type RefObject, useEffect, useRef } from 'react';
import { flushSync } from 'react-dom';
import type { ListedFile } from '#shared/changes';
import { useChat, useChatStore } from '../chat/chat-store';
import { keysOf } from '../commands/keyboard';
import { focusComposer } from '../composer/focus';
import { useChatIsShown } from '../shell/in-view';
import { uncoverChat } from '../shell/pane-store';
import { setMode } from '../terminal/terminal-store';
import { FailureCard } from '../ui/FailureCard';
import { isComposing, isInPopup, isTextField } from '../ui/keys';
import { UndoStatus } from '../undo/UndoStatus';
import { ChangeList, type ChangeListHandle } from './ChangeList';
import { ChangesHead } from './ChangesHead';
import { Coverage } from './Coverage';
import { joinCoverage } from './coverage-notes';
import { NoSnapshots, NothingChanged, SnapshotTrouble } from './EmptyStates';
import { holdScope } from './review';
import { reviewActionFor } from './review-keys';
import type { Scope, ScopeChoice } from './scopes';
import { useKeptFocus, useRequestedFocus } from './tab-focus';
import { useChangeList, useScope, useUncoveredEdits } from './use-scope';

const NO_FILES: ListedFile[] = [];

export default function Changes(): ReactNode {
  const chat = useChatStore();
  const { scope, choices } = useScope();
  const root = useRef<HTMLDivElement>(null);
  const list = useRef<ChangeListHandle>(null);
  useKeptFocus(root);
  // A queued message or a subagent's report would take the diff away in the middle of a comment.
  useEffect(
    () => holdScope(chat, () => Boolean(root.current?.querySelector('.change-list')?.contains(document.activeElement))),
    [chat],
  );

  const onKeyDown = (event: KeyboardEvent): void => {
    const { target, nativeEvent } = event;
    if (!(target instanceof Element) || event.defaultPrevented || isComposing(nativeEvent) || isInPopup(target)) return;
    if (event.key === 'Escape') {
      // Elsewhere this key stops the turn.
      event.preventDefault();
      flushSync(() => {
        setMode('chat', chat);
        uncoverChat();
      });
      return focusComposer(chat);
    }
    if (isTextField(target)) return;
    // Held down on a button, it would undo and redo by turns.
    if (event.key === 'Enter' && event.repeat) return event.preventDefault();
    const action = reviewActionFor(keysOf(nativeEvent));
    if (!action || !list.current || (action === 'enter' && target.closest('button, [role=link]'))) return;
    event.preventDefault();
    list.current.act(action, event.repeat);
  };

  return (
    <div ref={root} className="changes" tabIndex={-1} onKeyDown={onKeyDown}>
      <ScopeView key={scope.set?.id ?? scope.turnId ?? scope.id} {...{ scope, choices, root, list }} />
    </div>
  );
}

/** An undo that waits says so above the composer, which a narrow window or the terminal can hide. */
function StatusOfHiddenChat(): ReactNode {
  return !useChatIsShown() && <UndoStatus />;
}

interface Props {
  scope: Scope;
  choices: ScopeChoice[];
  root: RefObject<HTMLElement | null>;
  list: RefObject<ChangeListHandle | null>;
}

function ScopeView({ scope, choices, root, list }: Props): ReactNode {
  const unavailable = useChat(({ changes }) => changes.unavailable);
  const chatFolder = useChat(({ folder }) => folder);
  const { value, failure, isStale, retry } = useChangeList(scope);
  const uncovered = useUncoveredEdits(scope);
  const isLoading = scope.listId !== null && !value && !failure;
  useRequestedFocus(root, isLoading, (path) => list.current?.show(path));

  const files = value?.files ?? NO_FILES;
  const folder = value?.folder ?? scope.sets.at(-1)?.folder ?? chatFolder ?? '';
  const { caveats, omitted } = joinCoverage(scope.sets);
  const listed = new Set(uncovered.map(({ diff }) => diff.path));
  const hasRows = !isLoading && files.length + uncovered.length > 0;
  const trouble = scope.sets.findLast((set) => set.failure)?.failure ?? unavailable;
  const fillsTab = trouble !== null && scope.listId === null && !hasRows;
  return (
    <>
      {(hasRows || isLoading) && <ChangesHead scope={scope} files={value?.files} uncovered={listed.size} />}
      <div className="changes-notes">
        <StatusOfHiddenChat />
        {failure && (
          <FailureCard failure={failure} heading="The changes could not be listed.">
            <button type="button" className="button" aria-disabled={isStale} onClick={() => isStale || retry()}>
              Try again
            </button>
          </FailureCard>
        )}
        {trouble && !fillsTab && <SnapshotTrouble failure={trouble} scope={scope} />}
        <Coverage
          set={{ kind: scope.set?.kind, caveats, folder, omitted: omitted.filter(({ path }) => !listed.has(path)) }}
        />
      </div>
      {isLoading && (
        <p className="file-message file-loading" role="status">
          Listing the changes…
        </p>
      )}
      {hasRows && <ChangeList ref={list} {...{ scope, folder, files, uncovered }} />}
      {fillsTab && <NoSnapshots failure={trouble} choices={choices} />}
      {!hasRows && !isLoading && !failure && !fillsTab && <NothingChanged scope={scope} choices={choices} />}
    </>
  );
}
