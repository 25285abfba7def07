// An entry for Electron that starts the built app as on the system that AS_PLATFORM names. What the app asks of the
// desktop is noted in `globalThis.desktop`, since Linux has no Dock or taskbar mark and Xvfb no window manager.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { app, type BrowserWindow, type Menu, type NativeImage, Notification, shell, Tray } from 'electron';

export interface DesktopState {
  appId?: string;
  askedToNotify: boolean;
  /** Set by a test: how the system treats a notification. */
  notifications: 'shown' | 'refused' | 'unsupported';
  /** Set by a test: whether the app is the active one, for which the Dock does not bounce. */
  isActive: boolean;
  open: Notification[];
  beeps: number;
  bounces: number[];
  isFlashing: boolean;
  isMinimized: boolean;
  badge: number;
  overlay: string | null;
  tray?: { tip?: string; title?: string; menu?: Menu | null; image?: NativeImage };
}

const desktop: DesktopState = {
  askedToNotify: false,
  notifications: 'shown',
  isActive: false,
  open: [],
  beeps: 0,
  bounces: [],
  isFlashing: false,
  isMinimized: false,
  badge: 0,
  overlay: null,
};
Object.assign(globalThis, { desktop });

let lastBounce = 0;
Object.assign(app, {
  setAppUserModelId: (id: string) => (desktop.appId = id),
  setBadgeCount: (count: number) => (desktop.badge = count),
  dock: {
    bounce: () => (desktop.isActive ? -1 : (desktop.bounces.push(++lastBounce), lastBounce)),
    cancelBounce: (id: number) => (desktop.bounces = desktop.bounces.filter((other) => other !== id)),
  },
});
shell.beep = () => void (desktop.beeps += 1);

Notification.isSupported = () => {
  desktop.askedToNotify = true;
  return desktop.notifications !== 'unsupported';
};
Notification.prototype.show = function () {
  if (desktop.notifications === 'shown') desktop.open.push(this);
  if (desktop.notifications === 'refused') setImmediate(() => this.emit('failed', {}, 'Not allowed'));
};
Notification.prototype.close = function () {
  desktop.open = desktop.open.filter((other) => other !== this);
};

const noteOfTray = (change: DesktopState['tray']) => void (desktop.tray = { ...desktop.tray, ...change });
Tray.prototype.setToolTip = (tip) => noteOfTray({ tip });
Tray.prototype.setTitle = (title) => noteOfTray({ title });
Tray.prototype.setContextMenu = (menu) => noteOfTray({ menu });
Tray.prototype.setImage = (image: NativeImage) => noteOfTray({ image });

app.on('browser-window-created', (_event, window: BrowserWindow) => {
  const hide = window.hide.bind(window);
  window.flashFrame = (isOn) => void (desktop.isFlashing = isOn);
  window.setOverlayIcon = (image, words) => void (desktop.overlay = image && !image.isEmpty() ? words : null);
  window.minimize = () => void (desktop.isMinimized = true);
  window.restore = () => void (desktop.isMinimized = false);
  window.isMinimized = () => desktop.isMinimized;
  window.hide = () => {
    desktop.isMinimized = false;
    hide();
  };
});

const built = join(import.meta.dirname, '../../out/main');
const chunk = readdirSync(built, { recursive: true, encoding: 'utf8' }).find((name) =>
  /(^|\/)app-[^/]*\.js$/.test(name),
);
const { runApp } = await import(join(built, chunk!));
runApp(process.argv, process.env.AS_PLATFORM);
