import './ui/tokens.css';
import './ui/base.css';
import { windowMirrored } from './shell/first-call';
import { createRoot } from 'react-dom/client';
import { toFailure } from '#shared/failure';
import { loadTranscript } from './chat/LateTranscript';
import { mirrorChats } from './chat/watched-chats';
import { runCommand } from './commands/actions';
import { listenForMenus, listenForShortcuts } from './commands/keyboard';
import { mirrorConfig } from './diagnosis/config-store';
import { mirrorLink } from './servers/link-store';
import { mirrorSessions } from './sessions/session-store';
import { drawTheRest } from './shell/after-paint';
import { App } from './shell/App';
import { holdKeysForDialogs } from './shell/held-keys';
import { followView } from './shell/in-view';
import { followRoom } from './shell/pane-store';
import { callWindow } from './shell/window-store';
import { closeTerminalsOfDeletedChats } from './terminal/terminal-store';
import { restIdleCaret } from './ui/caret';
import { centred, DrawBoundary } from './ui/DrawBoundary';
import { FailureCard } from './ui/FailureCard';
import { attempt } from './ui/toast-store';

const PAINT_WITHIN_MS = 500;

// An error that a boundary has caught is still a fault, so it is reported as an uncaught one would be.
const root = createRoot(document.getElementById('root') ?? document.body, {
  onCaughtError: (error) => reportError(error),
});

/** A page that is out of sight is not painted, and does not wait for it. */
function firstPaint(): Promise<unknown> {
  return new Promise((resolve) => {
    new PerformanceObserver(resolve).observe({ type: 'paint', buffered: true });
    setTimeout(resolve, PAINT_WITHIN_MS);
  });
}

Promise.all([windowMirrored, mirrorChats(), mirrorLink()]).then(
  () => {
    holdKeysForDialogs();
    restIdleCaret();
    followRoom();
    followView();
    closeTerminalsOfDeletedChats();
    root.render(
      <DrawBoundary name="This window" frame={centred}>
        <App />
      </DrawBoundary>,
    );
    listenForShortcuts(runCommand);
    listenForMenus(runCommand);
    mirrorSessions();
    mirrorConfig();
    attempt(
      firstPaint().then(() => Promise.all([callWindow('window.drawn', undefined), loadTranscript(), drawTheRest()])),
    );
  },
  (error: unknown) =>
    root.render(
      <main className="centred">
        <FailureCard failure={toFailure(error)} />
      </main>,
    ),
);
