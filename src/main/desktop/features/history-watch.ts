import type { BrowserWindow } from 'electron';
import type { Workspace } from '#main/chat/workspace';

interface Parts {
  window: BrowserWindow;
  workspace: Pick<Workspace, 'checkHistory'>;
  signal: AbortSignal;
}

/** A check costs two file stats. */
const CHECK_EVERY_MS = 1500;

/** Notices what other programs write to Hermes's database, while there is someone to see it. */
export function followHistory({ window, workspace, signal }: Parts): void {
  const check = (): void => {
    if (!window.isDestroyed() && window.isVisible() && !window.isMinimized()) void workspace.checkHistory(signal);
  };
  const timer = setInterval(check, CHECK_EVERY_MS);
  signal.addEventListener('abort', () => clearInterval(timer));
}
