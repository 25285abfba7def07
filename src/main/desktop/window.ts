import { join } from 'node:path';
import { BrowserWindow, nativeTheme } from 'electron';
import { thisPlatform } from '#main/host/this-platform';
import type { Log } from '#shared/log';
import type { Platform } from '#shared/platform';
import iconPath from './icons/window.png?asset';
import { PAGE_URL } from './page-scheme';
import { lockDownPage } from './security';
import type { Bounds } from './window-memory';

/** A page that dies again this soon after a reload is left dead, so that it cannot loop. */
const CRASH_LOOP_MS = 1000;

/** A window that is hidden or covered may not be drawn at all. */
const DRAWN_WITHIN_MS = 1000;

const firstDrawn = new WeakMap<BrowserWindow, PromiseWithResolvers<void>>();

/** Heavy work waits for this, so that it does not keep the composer from the first keys. */
export async function untilDrawn(window: BrowserWindow): Promise<void> {
  await firstDrawn.get(window)?.promise;
}

export function markDrawn(window: BrowserWindow): void {
  firstDrawn.get(window)?.resolve();
}

const hidden = new WeakSet<BrowserWindow>();

/** Whether it was hidden, and has not been brought up since. `isVisible` differs by system for a minimised window. */
export function isHidden(window: BrowserWindow): boolean {
  return hidden.has(window);
}

export function createWindow(log: Log, bounds?: Bounds, platform: Platform = thisPlatform): BrowserWindow {
  const window = new BrowserWindow({
    width: 1400,
    height: 860,
    ...bounds,
    minWidth: 420,
    minHeight: 480,
    title: 'Petasos',
    autoHideMenuBar: true,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#171512' : '#faf9f6',
    webPreferences: {
      preload: join(import.meta.dirname, '../preload/index.cjs'),
      sandbox: true,
      contextIsolation: true,
      // Compiled code is kept from the first launch on, and not from the third.
      v8CacheOptions: 'bypassHeatCheck',
    },
  });
  if (bounds?.maximized) window.maximize();
  firstDrawn.set(window, Promise.withResolvers());
  setTimeout(() => markDrawn(window), DRAWN_WITHIN_MS);
  void untilDrawn(window).then(() => {
    if (platform === 'linux' && !window.isDestroyed()) window.setIcon(iconPath);
  });
  window.on('page-title-updated', (event) => event.preventDefault());
  window.on('hide', () => hidden.add(window));
  window.on('show', () => hidden.delete(window)).on('focus', () => hidden.delete(window));
  // One that went from hidden to minimised would come up from the taskbar without the focus.
  window.on('restore', () => hidden.has(window) && window.show());
  const page = window.webContents;
  lockDownPage(page);

  let crashedAt = -Infinity;
  page.on('render-process-gone', (_event, { reason }) => {
    log('app', `The window's process is gone: ${reason}`);
    // Reloading from within this event takes the whole app down.
    if (Date.now() - crashedAt > CRASH_LOOP_MS) setImmediate(() => page.isDestroyed() || page.reload());
    crashedAt = Date.now();
  });

  const devServer = import.meta.env.DEV ? process.env.ELECTRON_RENDERER_URL : undefined;
  void window.loadURL(devServer ?? PAGE_URL);
  return window;
}
