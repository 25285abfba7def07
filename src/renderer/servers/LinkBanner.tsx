import { type ReactNode, useState } from 'react';
import { RECONNECT_DELAYS_MS } from '#shared/chat';
import type { LinkView } from '#shared/ipc/servers';
import { formatElapsed, useNow } from '../ui/clock';
import { FailureCard } from '../ui/FailureCard';
import { FormDialog } from '../ui/FormDialog';
import { attempt } from '../ui/toast-store';
import { callLink, useLink } from './link-store';

export function LinkBanner(): ReactNode {
  const { status } = useLink();
  const reconnect = (
    <button type="button" className="button" onClick={() => attempt(callLink('link.reconnect', undefined))}>
      Reconnect
    </button>
  );
  const tries = RECONNECT_DELAYS_MS.length;
  return (
    <>
      <ServerBanner />
      {status?.type === 'lost' && (
        <FailureCard heading="Connection lost" failure={status.failure}>
          {reconnect}
        </FailureCard>
      )}
      {status?.type === 'offline' && (
        <div className="banner" role="status">
          No network. Petasos reconnects when it is back.
        </div>
      )}
      {status?.type === 'reconnecting' && (
        <div className="banner">
          <p className="grow" role="status">
            {status.attempt <= tries
              ? `Reconnecting (${status.attempt}/${tries})…`
              : 'Connection lost. Hermes works on, and Petasos keeps trying.'}{' '}
            {status.failure.cause}
          </p>
          {status.attempt > tries && reconnect}
        </div>
      )}
    </>
  );
}

/** What the server says before the login. Its links open only on a click. */
export function ServerBanner(): ReactNode {
  const banner = useLink((link) => link.banner);
  if (!banner) return null;
  const pieces = banner
    .trim()
    .slice(0, 2000)
    .split(/(https?:\/\/\S+)/);
  return (
    <div className="banner" role="status">
      <p>
        {pieces.map((piece, index) =>
          index % 2 === 0 ? (
            piece
          ) : (
            <a key={index} href={piece} target="_blank" rel="noreferrer">
              {piece}
            </a>
          ),
        )}
      </p>
    </div>
  );
}

export function LinkQuestion(): ReactNode {
  const question = useLink((link) => link.question);
  return question && <Question key={question.asking} question={question} />;
}

function Question({ question }: { question: NonNullable<LinkView['question']> }): ReactNode {
  const [secret, setSecret] = useState('');
  const [store, setStore] = useState(false);
  const answer = (words: string | null): Promise<void> =>
    callLink('link.answer', { asking: question.asking, answer: words, store });
  const onClose = (): void => attempt(answer(null));
  if (question.type === 'host-key') {
    return (
      <FormDialog
        title={`Trust ${question.host}?`}
        action="Trust and connect"
        onSubmit={() => answer('yes')}
        onClose={onClose}
      >
        <p>This host is not in your known_hosts. Check that this is the fingerprint of its {question.keyType} key.</p>
        <pre className="well">{question.fingerprint}</pre>
      </FormDialog>
    );
  }
  return (
    <FormDialog title="Log in" action="Continue" onSubmit={() => answer(secret)} onClose={onClose}>
      {question.again && <p className="warning">That was not accepted. Try again.</p>}
      <label className="field">
        {question.prompt}
        <input
          className="input"
          type={question.echo ? 'text' : 'password'}
          value={secret}
          onChange={({ target }) => setSecret(target.value)}
        />
      </label>
      {question.canStore && (
        <label className="check">
          <input type="checkbox" checked={store} onChange={({ target }) => setStore(target.checked)} /> Keep it in the
          system's keychain
        </label>
      )}
    </FormDialog>
  );
}

export function LastUpdated({ at }: { at: number }): ReactNode {
  return <span role="timer">Last updated {formatElapsed(useNow() - at)} ago</span>;
}
