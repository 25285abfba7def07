import { app, Menu, nativeImage, Tray } from 'electron';
import iconPath from '../../../resources/icon.png?asset';

let tray: Tray | null = null;

export function showTray(wanted: boolean, onOpen: () => void): void {
  if (wanted === (tray !== null)) return;
  tray?.destroy();
  tray = wanted ? new Tray(nativeImage.createFromPath(iconPath).resize({ width: 22 })) : null;
  tray?.setToolTip('Petasos');
  tray?.on('click', onOpen);
  tray?.setContextMenu(
    Menu.buildFromTemplate([
      { label: 'Open Petasos', click: onOpen },
      { label: 'Quit', click: () => app.quit() },
    ]),
  );
}
