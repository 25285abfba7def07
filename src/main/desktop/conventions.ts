import type { Platform } from '#shared/platform';

/** What closing a window does. Only the last one hides, so that its chats go on. */
export function closeAction(
  platform: Platform,
  { isLast, closeToTray, isFullScreen }: { isLast: boolean; closeToTray: boolean; isFullScreen: boolean },
): 'close' | 'hide' | 'leave-full-screen-and-hide' {
  if (!isLast || !(closeToTray || platform === 'darwin')) return 'close';
  // macOS keeps the Space of a window that is hidden in full screen, and shows it black.
  return isFullScreen && platform === 'darwin' ? 'leave-full-screen-and-hide' : 'hide';
}

/**
 * The id by which Windows joins a window to its pinned shortcut and names the sender of a notification. The installer
 * marks its shortcuts with the `appId` of electron-builder.yml. Any other launch must not pass for that program.
 */
export function appUserModelId(isPackaged: boolean): string {
  return isPackaged ? 'app.petasos' : 'app.petasos.unpackaged';
}

/** Linux's notification servers read the body as markup, and would drop or act on what looks like a tag. */
export function notificationBody(platform: Platform, text: string): string {
  return platform === 'linux' ? text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;') : text;
}

export interface TrayLook {
  /** `menu-bar` is one colour, which macOS tints to suit its menu bar. */
  icon: 'menu-bar' | 'tray' | 'tray-waiting';
  /** Beside the icon, which only macOS has room for. */
  title: string | null;
  /** On macOS a click opens the icon's menu. */
  opensOnClick: boolean;
}

export function trayLook(platform: Platform, waiting: number): TrayLook {
  if (platform === 'darwin') return { icon: 'menu-bar', title: waiting > 0 ? `${waiting}` : '', opensOnClick: false };
  return { icon: waiting > 0 ? 'tray-waiting' : 'tray', title: null, opensOnClick: true };
}

export function waitingLabel(count: number): string {
  return count === 1 ? '1 request is waiting' : `${count} requests are waiting`;
}

/** With no keyring, Linux "encrypts" with a key that everyone knows. The other systems have no backend to ask for. */
export function reallyEncrypts(
  platform: Platform,
  storage: { isEncryptionAvailable(): boolean; getSelectedStorageBackend(): string },
): boolean {
  return (
    storage.isEncryptionAvailable() && (platform !== 'linux' || storage.getSelectedStorageBackend() !== 'basic_text')
  );
}
