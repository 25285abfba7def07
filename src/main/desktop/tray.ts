import { readFileSync } from 'node:fs';
import { app, Menu, type NativeImage, nativeImage, Tray } from 'electron';
import { thisPlatform } from '#main/host/this-platform';
import type { Platform } from '#shared/platform';
import { type TrayLook, trayLook, waitingLabel } from './conventions';
import menuBarPath from './icons/menu-bar.png?asset';
import waitingPath from './icons/tray-waiting.png?asset';
import trayPath from './icons/tray.png?asset';

function imageOf(icon: TrayLook['icon']): NativeImage {
  if (icon !== 'menu-bar') return nativeImage.createFromPath(icon === 'tray' ? trayPath : waitingPath);
  const image = nativeImage.createFromBuffer(readFileSync(menuBarPath), { scaleFactor: 2 });
  image.setTemplateImage(true);
  return image;
}

let shown: { tray: Tray; platform: Platform; onOpen: () => void } | null = null;
let waiting: { count: number; onAnswer?: () => void } = { count: 0 };

/** The icon in the tray, or in a Mac's menu bar. */
export function showTray(wanted: boolean, onOpen: () => void, platform: Platform = thisPlatform): void {
  if (wanted === (shown !== null)) return;
  const { icon, opensOnClick } = trayLook(platform, waiting.count);
  shown?.tray.destroy();
  shown = wanted ? { tray: new Tray(imageOf(icon)), platform, onOpen } : null;
  if (opensOnClick) shown?.tray.on('click', onOpen);
  draw();
}

/** Has the icon show how many requests wait, now or once it is shown. Its menu then leads to `onAnswer`. */
export function markTray(count: number, onAnswer: () => void): void {
  if (count === waiting.count) return;
  waiting = { count, onAnswer };
  draw();
}

function draw(): void {
  if (!shown) return;
  const { tray, platform, onOpen } = shown;
  const { icon, title } = trayLook(platform, waiting.count);
  const label = waiting.count > 0 ? waitingLabel(waiting.count) : null;
  tray.setImage(imageOf(icon));
  tray.setToolTip(label === null ? 'Petasos' : `Petasos: ${label}`);
  if (title !== null) tray.setTitle(title);
  tray.setContextMenu(
    Menu.buildFromTemplate([
      ...(label === null ? [] : [{ label, click: waiting.onAnswer }]),
      { label: 'Open Petasos', click: onOpen },
      { label: 'Quit', click: () => app.quit() },
    ]),
  );
}
