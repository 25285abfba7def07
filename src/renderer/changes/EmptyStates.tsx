import { CameraOff, FileDiff } from 'lucide-react';
import type { ReactNode } from 'react';
import { WHOLE_CHAT } from '#shared/changes';
import type { Failure, FailureKind } from '#shared/failure';
import { useChat, useChatStore } from '../chat/chat-store';
import { runCommand } from '../commands/actions';
import { FileMessage } from '../files/FileMessage';
import { FolderMenu } from '../servers/FolderMenu';
import { useSetting } from '../shell/window-store';
import { Sentence } from '../ui/Sentence';
import { STANDING_NOTE } from './coverage-notes';
import { chooseScope } from './review';
import { type Scope, type ScopeChoice, THIS_TURN } from './scopes';

/** How the home folder, a root and a folder that is too large are refused. */
const UNFIT_FOLDER: FailureKind[] = ['invalid', 'limit'];

export function NothingChanged({ scope, choices }: { scope: Scope; choices: ScopeChoice[] }): ReactNode {
  const isRunning = useChat(({ open }) => open !== null && open.id === scope.turnId);
  // The app watched a turn only if it timed it.
  const isUnwatched = useChat(({ turns }) => {
    const turn = turns.findLast(({ id }) => id === scope.turnId);
    return !scope.set && turn?.outcome.type === 'done' && turn.durationMs === undefined;
  });
  const isNew = useChat(({ turns, open }) => turns.length === 0 && !open);
  const [title, words] = emptyWords(scope, { isNew, isRunning, isUnwatched });
  return (
    <div className="changes-empty">
      <FileMessage icon={FileDiff} title={title}>
        {words}
      </FileMessage>
      <div className="actions">{scope.id === THIS_TURN && <LastChanges choices={choices} />}</div>
      <p className="changes-standing">{STANDING_NOTE}</p>
    </div>
  );
}

function emptyWords(
  { id, set, sets }: Scope,
  { isNew, isRunning, isUnwatched }: Record<'isNew' | 'isRunning' | 'isUnwatched', boolean>,
): [title: string, words?: string] {
  if (isNew && sets.length === 0)
    return ['No changes yet', 'What Hermes changes in the folder shows here, where you can comment on it and undo it.'];
  if (isRunning || set?.isOpen) return ['Nothing has changed so far', 'Changes show here as the work goes on.'];
  if (isUnwatched)
    return ['This turn has no snapshots', 'It ran outside this app, so what its commands changed is not known.'];
  if (sets.some(({ omitted }) => omitted.length > 0)) return ['Nothing else changed'];
  if (id !== WHOLE_CHAT) return ['This turn changed no files'];
  return sets.length > 0
    ? ['No changes are left', 'What this chat changed was undone, or changed back.']
    : ['No changes are recorded for this chat'];
}

function LastChanges({ choices }: { choices: ScopeChoice[] }): ReactNode {
  const chat = useChatStore();
  const last = choices.find(({ set }) => !set || set.files > 0);
  if (!last) return null;
  return (
    <button type="button" className="button" title={last.title} onClick={() => chooseScope(chat, last.id)}>
      Show the last changes
    </button>
  );
}

/** Fills the tab where there is nothing else to show. */
export function NoSnapshots({ failure, choices }: { failure: Failure; choices: ScopeChoice[] }): ReactNode {
  return (
    <div className="changes-empty">
      <FileMessage icon={CameraOff} title="There is nothing to review">
        <Explanation failure={failure} />
      </FileMessage>
      <div className="actions">
        <Remedy failure={failure} />
        <LastChanges choices={choices.filter(({ set }) => !set?.failure)} />
      </div>
    </div>
  );
}

/** Goes above what can still be shown. */
export function SnapshotTrouble({ failure, scope }: { failure: Failure; scope: Scope }): ReactNode {
  const isPast = scope.sets.some((set) => set.failure);
  const past = scope.id === WHOLE_CHAT ? 'Some turns have no snapshots.' : 'This turn has no snapshots.';
  return (
    <div className="warning changes-trouble" role="status">
      <p>
        <strong>{isPast ? past : 'The next turn will have no snapshots.'}</strong> <Explanation failure={failure} />
      </p>
      <Remedy failure={failure} />
    </div>
  );
}

function Explanation({ failure: { kind, cause, remedy } }: { failure: Failure }): ReactNode {
  const isOn = useSetting('takeSnapshots');
  // A turn keeps its failure, whose remedy the user has followed since.
  if (kind === 'refused' && isOn) return 'Snapshots were switched off at the time, and are on now.';
  return (
    <>
      {cause} <Sentence text={remedy} />
    </>
  );
}

function Remedy({ failure: { kind } }: { failure: Failure }): ReactNode {
  const chat = useChatStore();
  const isWorking = useChat(({ can }) => can.stop);
  const isOn = useSetting('takeSnapshots');
  return (
    <>
      {UNFIT_FOLDER.includes(kind) && (
        <FolderMenu
          trigger={
            <button type="button" className="button" disabled={isWorking}>
              Choose another folder
            </button>
          }
        />
      )}
      {!isOn && (
        <button type="button" className="button" onClick={() => runCommand('settings', chat)}>
          Open Settings
        </button>
      )}
    </>
  );
}
