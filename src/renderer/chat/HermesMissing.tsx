import '../setup/setup.css';
import { type ReactNode, useEffect, useState } from 'react';
import type { Failure } from '#shared/failure';
import { runCommand } from '../commands/actions';
import { callServers } from '../servers/link-store';
import { callSetup } from '../setup/calls';
import { callWindow, changeSettings, useSetting, useWindow } from '../shell/window-store';
import { launch, setMode } from '../terminal/terminal-store';
import { CopyButton } from '../ui/CopyButton';
import { Sentence } from '../ui/Sentence';
import { attempt } from '../ui/toast-store';
import { useAnswer } from '../ui/use-answer';
import { callChat } from './calls';
import { type ChatStore, useChatStore } from './chat-store';

const INSTALL_GUIDE = 'https://github.com/NousResearch/hermes-agent#quick-install';

const restart = (chat: ChatStore): Promise<void> => callChat('chat.restart', { chatId: chat.getState().id });

/** Gives whether Hermes is there now. If it is not, nothing on the page moves. */
async function startIfFound(chat: ChatStore): Promise<boolean> {
  if (!(await callSetup('setup.findHermes', undefined))) return false;
  if (chat.getState().agent.type === 'failed') await restart(chat);
  return true;
}

/** The installer ends with Hermes's own wizard, which the user may leave, so its exit code does not decide. */
function install(chat: ChatStore): void {
  const onExit = (): void => attempt(startIfFound(chat).then((isFound) => isFound && setMode('chat', chat)));
  launch('install', chat, { onExit });
}

/** The first run on a computer or a server with no Hermes. */
export default function HermesMissing({ failure }: { failure: Failure }): ReactNode {
  const chat = useChatStore();
  const server = useWindow((state) => state.server);
  const isRemote = server.kind === 'remote';
  const hasCommand = useSetting('hermesCommand') !== '';
  const { value: line } = useAnswer('', () => callSetup('setup.installCommand', undefined));
  useEffect(() => {
    // The user may be back from installing it in a terminal of their own.
    const look = (): void => attempt(startIfFound(chat));
    addEventListener('focus', look);
    return () => removeEventListener('focus', look);
  }, [chat]);

  return (
    <section className="missing setup" aria-label="Hermes not found">
      <h2>{failure.cause}</h2>
      {!isRemote && hasCommand && (
        <div className="warning actions">
          <span className="grow">While that command is set, Petasos looks nowhere else, also after an install.</span>
          <button
            type="button"
            className="button"
            onClick={() => attempt(changeSettings({ hermesCommand: '' }).then(() => restart(chat)))}
          >
            Clear it and search
          </button>
        </div>
      )}
      <p>This command downloads Hermes's installer and runs it{isRemote && ` on ${server.name}`}:</p>
      <div className="well install-line">
        <code>{line}</code>
        <CopyButton label="Copy the install command" text={() => line ?? ''} />
      </div>
      <div className="actions">
        <button type="button" className="button primary" onClick={() => install(chat)}>
          Install in the terminal
        </button>
        <a href={INSTALL_GUIDE} target="_blank" rel="noreferrer">
          How to install Hermes
        </a>
      </div>
      <p className="install-elsewhere quiet">
        <Sentence text={failure.remedy} />
      </p>
      {isRemote ? <ElsewhereOnServer /> : <ElsewhereHere />}
      {failure.details && (
        <details>
          <summary className="quiet">Where Petasos looked</summary>
          <pre tabIndex={0}>{failure.details}</pre>
        </details>
      )}
    </section>
  );
}

function ElsewhereOnServer(): ReactNode {
  const chat = useChatStore();
  return (
    <div className="actions">
      <button type="button" className="button" onClick={() => attempt(restart(chat))}>
        Retry
      </button>
      <button type="button" className="button" onClick={() => runCommand('servers')}>
        Set the server's Hermes command
      </button>
      <button type="button" className="button" onClick={() => runCommand('logs')}>
        Show log
      </button>
    </div>
  );
}

function ElsewhereHere(): ReactNode {
  const chat = useChatStore();
  const [path, setPath] = useState(useSetting('hermesCommand'));
  const { value: shellTrouble } = useAnswer('', () => callWindow('window.shellTrouble', undefined));
  return (
    <>
      {shellTrouble && <p className="quiet">{shellTrouble}</p>}
      <form
        onSubmit={(event) => {
          event.preventDefault();
          attempt(changeSettings({ hermesCommand: path.trim() }).then(() => restart(chat)));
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
        <button className="button">Retry</button>
      </form>
      <div className="actions">
        <button type="button" className="button" onClick={() => runCommand('servers')}>
          Connect to a server
        </button>
        <button type="button" className="button" onClick={() => attempt(callServers('servers.open', 'demo'))}>
          Try the demo
        </button>
      </div>
    </>
  );
}
