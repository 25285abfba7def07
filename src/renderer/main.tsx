import './ui/tokens.css';
import './ui/base.css';
import { createRoot } from 'react-dom/client';
import { toFailure } from '#shared/failure';
import type { WindowPushes } from '#shared/ipc/window';
import { subscriber } from './bridge';
import { mirrorChat } from './chat/chat-store';
import { runCommand } from './commands/actions';
import { listenForShortcuts } from './commands/keyboard';
import { mirrorConfig } from './diagnosis/config-store';
import { mirrorLink } from './servers/link-store';
import { mirrorSessions } from './sessions/session-store';
import { App } from './shell/App';
import { mirrorWindow } from './shell/window-store';
import { FailureCard } from './ui/FailureCard';

const root = createRoot(document.getElementById('root') ?? document.body);

Promise.all([mirrorWindow(), mirrorChat(), mirrorLink()]).then(
  () => {
    root.render(<App />);
    listenForShortcuts(runCommand);
    subscriber<WindowPushes>()('window.command', runCommand);
    mirrorSessions();
    mirrorConfig();
  },
  (error: unknown) =>
    root.render(
      <main className="centred">
        <FailureCard failure={toFailure(error)} />
      </main>,
    ),
);
