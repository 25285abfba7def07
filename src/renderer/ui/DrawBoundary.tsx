import type { ReactNode } from 'react';
import { ErrorBoundary } from 'react-error-boundary';
import { messageOf } from '#shared/failure';
import { FailureCard } from './FailureCard';

interface Props {
  /** Starts the sentence "… could not be shown." */
  name: string;
  /** The part is drawn again when this changes, since what made it throw may be gone. */
  resetKey?: unknown;
  /** Puts the message in the frame that the part would have had. */
  frame?: (message: ReactNode) => ReactNode;
  children: ReactNode;
}

/** If its children throw while they are drawn, it says so in their place, and the rest of the page goes on. */
export function DrawBoundary({ name, resetKey, frame = (message) => message, children }: Props): ReactNode {
  return (
    <ErrorBoundary
      resetKeys={[resetKey]}
      fallbackRender={({ error }) => frame(<DrawFailure name={name} error={error} />)}
    >
      {children}
    </ErrorBoundary>
  );
}

/** A frame for a part that fills a pane or the window. */
export function centred(message: ReactNode): ReactNode {
  return <div className="centred">{message}</div>;
}

function DrawFailure({ name, error }: { name: string; error: unknown }): ReactNode {
  return (
    <FailureCard
      failure={{
        kind: 'unexpected',
        cause: `${name} could not be shown.`,
        remedy: 'Reload the window. Chats and drafts are kept, and open terminals close.',
        details: messageOf(error),
      }}
    >
      <button type="button" className="button" onClick={() => location.reload()}>
        Reload
      </button>
    </FailureCard>
  );
}
