import { app, nativeTheme } from 'electron';
import { Desktop } from './desktop';
import { parseFlags } from './flags';
import { mayInterrupt, turnsAtStake } from './interrupting';
import { routeCalls } from './ipc';
import { setApplicationMenu } from './menus';
import { lockDownSession } from './security';
import { showTray } from './tray';

export function runApp(argv: string[]): void {
  const flags = parseFlags(argv, process.cwd());
  // Chromium reorders the arguments that it passes on, so they travel as data.
  if (!app.requestSingleInstanceLock({ argv })) return app.quit();
  const desktop = new Desktop(flags);

  app.on('second-instance', (_event, _argv, folder, data) => {
    const sent: unknown = Reflect.get(Object(data), 'argv');
    desktop.launch(parseFlags(Array.isArray(sent) ? sent.map(String) : [], folder));
  });
  app.on('window-all-closed', () => process.platform !== 'darwin' && app.quit());
  askBeforeQuitting(desktop);
  closeBeforeQuitting(desktop);

  void app.whenReady().then(() => {
    const comeBack = (): void => desktop.launch(parseFlags([], ''));
    lockDownSession();
    routeCalls();
    setApplicationMenu((id) => desktop.focused?.command(id));
    desktop.eachSettings(({ theme, closeToTray }) => {
      nativeTheme.themeSource = theme;
      showTray(closeToTray, comeBack);
    });
    desktop.launch(flags);
    app.on('activate', comeBack);
  });
}

function askBeforeQuitting(desktop: Desktop): void {
  app.on('before-quit', (event) => {
    desktop.isQuitting ||= turnsAtStake(desktop.scopes).length === 0;
    if (desktop.isQuitting) return;
    event.preventDefault();
    void mayInterrupt(desktop.scopes, 'Quit').then((agreed) => {
      desktop.isQuitting = agreed;
      if (agreed) app.quit();
    });
  });
}

function closeBeforeQuitting(desktop: Desktop): void {
  app.once('will-quit', (event) => {
    event.preventDefault();
    void desktop.close().finally(() => app.exit());
  });
}
