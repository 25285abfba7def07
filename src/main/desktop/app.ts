import { app } from 'electron';
import { Desktop } from './desktop';
import type { Flags } from './flags';
import { routeCalls } from './ipc';
import { lockDownSession } from './security';

export function runApp(flags: Flags): void {
  const desktop = new Desktop(flags);
  let closed = false;

  app.on('window-all-closed', () => app.quit());
  app.on('will-quit', (event) => {
    if (closed) return;
    event.preventDefault();
    void desktop.close().finally(() => {
      closed = true;
      app.quit();
    });
  });

  void app.whenReady().then(() => {
    lockDownSession();
    routeCalls();
    desktop.launch();
  });
}
