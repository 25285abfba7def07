import { type ReactNode, useState } from 'react';
import { type Failure, toFailure } from '#shared/failure';
import { Dialog } from './Dialog';
import { closeDialog } from './dialog-store';
import { FailureCard } from './FailureCard';
import { isComposing } from './keys';

interface Props {
  title: string;
  /** The word on the button. */
  action: string;
  /** The dialog closes when this succeeds, and otherwise stays, with what was typed, and says why. */
  onSubmit: () => Promise<unknown>;
  onClose?: () => void;
  children: ReactNode;
}

export function FormDialog({ title, action, onSubmit, onClose = closeDialog, children }: Props): ReactNode {
  const [busy, setBusy] = useState(false);
  const [failure, setFailure] = useState<Failure | null>(null);
  const submit = async (): Promise<void> => {
    setBusy(true);
    setFailure(null);
    await onSubmit().then(onClose, (error: unknown) => setFailure(toFailure(error)));
    setBusy(false);
  };
  return (
    <Dialog title={title} onClose={onClose}>
      <form
        className="form"
        onKeyDown={(event) => event.key === 'Enter' && isComposing(event.nativeEvent) && event.preventDefault()}
        onSubmit={(event) => {
          event.preventDefault();
          if (!busy) void submit();
        }}
      >
        {children}
        {failure && <FailureCard failure={failure} />}
        <div className="actions ending">
          <button type="button" className="button" onClick={onClose}>
            Cancel
          </button>
          <button className="button primary" aria-busy={busy}>
            {action}
            {busy && '…'}
          </button>
        </div>
      </form>
    </Dialog>
  );
}
