import type { ReactNode } from 'react';
import { Dialog } from '../ui/Dialog';
import { FilesSince, useFilesSince } from './FilesSince';

export type FilesChoice = 'put-back' | 'keep';

interface Props {
  turnId: string;
  onChosen: (choice: FilesChoice) => void;
}

export default function AskAgainDialog({ turnId, onChosen }: Props): ReactNode {
  const answer = useFilesSince(turnId);
  const count = answer.value?.length;
  return (
    <Dialog title="Ask again">
      {count === 0 ? (
        <p>This turn has no files to put back.</p>
      ) : (
        <>
          <p>A new answer takes the place of this turn. Its changes to files stay, unless you put them back first:</p>
          <FilesSince turnId={turnId} answer={answer} />
        </>
      )}
      <div className="actions ending">
        <button type="button" className="button" onClick={() => onChosen('keep')}>
          Keep the files and ask again
        </button>
        <button type="button" className="button primary" disabled={!count} onClick={() => onChosen('put-back')}>
          Put the files back and ask again
        </button>
      </div>
    </Dialog>
  );
}
