import { readFileSync } from 'node:fs';
import { app, Menu, type NativeImage, nativeImage, Tray } from 'electron';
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

/** The icon in the tray, or in a Mac's menu bar. It shows whether any request waits. */
export class TrayIcon {
  #tray: Tray | null = null;
  #waiting = 0;

  constructor(
    private readonly platform: Platform,
    private readonly actions: { open: () => void; goToRequest: () => void },
  ) {}

  setShown(wanted: boolean): void {
    if (wanted === (this.#tray !== null)) return;
    const { icon, opensOnClick } = trayLook(this.platform, this.#waiting);
    this.#tray?.destroy();
    this.#tray = wanted ? new Tray(imageOf(icon)) : null;
    if (opensOnClick) this.#tray?.on('click', this.actions.open);
    this.#draw();
  }

  setWaiting(count: number): void {
    if (count === this.#waiting) return;
    this.#waiting = count;
    this.#draw();
  }

  #draw(): void {
    if (!this.#tray) return;
    const { icon, title } = trayLook(this.platform, this.#waiting);
    const label = this.#waiting > 0 ? waitingLabel(this.#waiting) : null;
    this.#tray.setImage(imageOf(icon));
    this.#tray.setToolTip(label === null ? 'Petasos' : `Petasos: ${label}`);
    if (title !== null) this.#tray.setTitle(title);
    this.#tray.setContextMenu(
      Menu.buildFromTemplate([
        ...(label === null ? [] : [{ label, click: this.actions.goToRequest }]),
        { label: 'Open Petasos', click: this.actions.open },
        { label: 'Quit', click: () => app.quit() },
      ]),
    );
  }
}
