import { app, BrowserWindow, nativeImage } from 'electron';
import type { Platform } from '#shared/platform';
import { waitingLabel } from '../conventions';
import waitingPath from '../icons/waiting.png?asset';
import type { Scope } from '../scope';
import { isHidden } from '../window';

/** What `dock.bounce` answers while the app is the active one. */
const NOT_BOUNCING = -1;

/** A taskbar makes a window's button in its own time, and a flash that comes before it is lost. */
const BUTTON_APPEARS_MS = 500;

/**
 * Calls the user to a window by means that need no permission, since no system says that a notification went unseen.
 * It takes the focus from no other program.
 * `onHasButton` is told when the window's taskbar button can be marked. Gives the function that ends the call.
 */
export function beckon(
  platform: Platform,
  scope: Pick<Scope, 'window' | 'reveal'>,
  onHasButton: () => void,
): () => void {
  return platform === 'darwin' ? bounceDock(scope) : flashTaskbar(scope.window, onHasButton);
}

function bounceDock(scope: Pick<Scope, 'reveal'>): () => void {
  const id = app.dock?.bounce('critical') ?? NOT_BOUNCING;
  // The app stays active after its last window is closed or minimised. Any window that is up shows a notice.
  if (id === NOT_BOUNCING && !BrowserWindow.getFocusedWindow()) scope.reveal();
  return () => app.dock?.cancelBounce(id);
}

function flashTaskbar(window: BrowserWindow, onHasButton: () => void): () => void {
  const wasHidden = isHidden(window);
  // A hidden window has no button to flash. Minimising gives it one.
  if (wasHidden) window.minimize();
  const flash = (): void => {
    if (window.isDestroyed()) return;
    window.flashFrame(true);
    onHasButton();
  };
  const timer = setTimeout(flash, wasHidden ? BUTTON_APPEARS_MS : 0);
  return () => {
    clearTimeout(timer);
    if (window.isDestroyed()) return;
    window.flashFrame(false);
    if (wasHidden && isHidden(window) && window.isMinimized()) window.hide();
  };
}

/** The number of waiting requests on the app's icon. Windows has no badge, but a mark on a window's taskbar button. */
export function showBadge(platform: Platform, windows: BrowserWindow[], count: number): void {
  if (platform !== 'win32') return void app.setBadgeCount(count);
  for (const window of windows.filter((other) => !other.isDestroyed())) {
    if (count === 0) window.setOverlayIcon(null, '');
    else window.setOverlayIcon(nativeImage.createFromPath(waitingPath), waitingLabel(count));
  }
}
