import { type ReactNode, useEffect, useState } from 'react';
import type { Failure } from '#shared/failure';
import { runCommand } from '../commands/actions';
import { callServers } from '../servers/link-store';
import { callWindow, changeSettings, useSetting } from '../shell/window-store';
import { Sentence } from '../ui/Sentence';
import { attempt } from '../ui/toast-store';

const INSTALL_GUIDE = 'https://github.com/NousResearch/hermes-agent#quick-install';

/** The first run on a computer with no Hermes. */
export function HermesMissing({ failure, onRetry }: { failure: Failure; onRetry: () => void }): ReactNode {
  const [path, setPath] = useState(useSetting('hermesCommand'));
  const [shellTrouble, setShellTrouble] = useState<string | null>(null);
  useEffect(() => attempt(callWindow('window.shellTrouble', undefined).then(setShellTrouble)), []);

  return (
    <section className="missing" aria-label="Hermes not found">
      <h2>{failure.cause}</h2>
      <p>
        <Sentence text={failure.remedy} />{' '}
        <a href={INSTALL_GUIDE} target="_blank" rel="noreferrer">
          How to install Hermes
        </a>
      </p>
      {shellTrouble && <p className="quiet">{shellTrouble}</p>}
      <form
        onSubmit={(event) => {
          event.preventDefault();
          attempt(changeSettings({ hermesCommand: path.trim() }).then(onRetry));
        }}
      >
        <input
          className="input"
          aria-label="Path to hermes"
          placeholder="Path to hermes, if it is installed elsewhere"
          spellCheck={false}
          value={path}
          onChange={({ target }) => setPath(target.value)}
        />
        <button className="button primary">Retry</button>
      </form>
      <div className="actions">
        <button type="button" className="button" onClick={() => runCommand('servers')}>
          Connect to a server
        </button>
        <button type="button" className="button" onClick={() => attempt(callServers('servers.open', 'demo'))}>
          Try the demo
        </button>
      </div>
      {failure.details && <pre tabIndex={0}>{failure.details}</pre>}
    </section>
  );
}
