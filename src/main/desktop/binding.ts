// The way in to all that runs behind a window. `Desktop` loads this file once its first windows are on their way.
import type { BrowserWindow } from 'electron';
import { type BackendOptions, createBackend } from './backend';
import { serveFeatures } from './features';
import { firstChat, type Opening } from './first-chat';
import type { OpenWindows } from './open-windows';
import { Scope } from './scope';
import { restoredSplit } from './split-memory';
import { untilDrawn } from './window';

export { firstChat };

interface Parts extends Omit<BackendOptions, 'chosenProfile' | 'sshConfig' | 'drawn'> {
  logPath: string;
  windows: OpenWindows;
  sshConfig: () => string | undefined;
}

/** Gives a window its server's chats, and starts the features that answer its page. */
export function bindWindow(window: BrowserWindow, opening: Opening, parts: Parts): Scope {
  const { platform, store, sshConfig } = parts;
  const backend = createBackend({
    ...parts,
    chosenProfile: opening.profile,
    sshConfig: sshConfig(),
    drawn: untilDrawn(window),
  });
  const first = firstChat(store, backend.workspace, opening);
  const scope = new Scope(platform, window, backend, restoredSplit(store, backend.workspace, first));
  serveFeatures(scope, parts);
  return scope;
}
