import type { ReactNode } from 'react';
import type { ChangedFile } from '#shared/changes';
import { callChanges } from '../changes/calls';
import { useChat } from '../chat/chat-store';
import { FailureCard } from '../ui/FailureCard';
import { type Answer, useAnswer } from '../ui/use-answer';
import { FileList } from './FileList';
import { leavesSome, setsSince } from './sets-since';

/** The files that undoing that turn and all later ones would put back. */
export function useFilesSince(turnId: string): Answer<ChangedFile[]> {
  const chatId = useChat(({ id }) => id);
  const revision = useChat(({ changes }) => changes.revision);
  return useAnswer(`${chatId} ${turnId} ${revision}`, () => callChanges('changes.listSince', { chatId, turnId }));
}

export function FilesSince({ turnId, answer }: { turnId: string; answer: Answer<ChangedFile[]> }): ReactNode {
  const isPartial = useChat((view) => leavesSome(setsSince(view, turnId)));
  const { value: files, failure, retry } = answer;
  if (failure) {
    return (
      <FailureCard heading="Couldn't list the changed files" failure={failure}>
        <button type="button" className="button" onClick={retry}>
          Retry
        </button>
      </FailureCard>
    );
  }
  if (!files) return <p className="quiet">Listing the files…</p>;
  return (
    <>
      <FileList name="Files to put back" files={files.map((file) => ({ path: file.path, aside: fateOf(file) }))} />
      {isPartial && <p className="quiet">Changes that no snapshot has stay as they are.</p>}
    </>
  );
}

function fateOf({ before, after, renamedFrom }: ChangedFile): string {
  if (renamedFrom) return `would be renamed back to ${renamedFrom.path}`;
  return !before ? 'would be removed' : !after ? 'would be restored' : 'would be changed back';
}
