import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { app, nativeTheme } from 'electron';
import type { Failure } from '#shared/failure';
import { dataFolderFailure } from './data-folder';
import { Desktop } from './desktop';
import { parseFlags } from './flags';
import { mayInterrupt, turnsAtStake } from './interrupting';
import { refuseCallsOf, routeCalls } from './ipc';
import { setApplicationMenu } from './menus';
import { lockDownSession } from './security';
import { showTray } from './tray';
import { createWindow } from './window';

export function runApp(argv: string[]): void {
  const flags = parseFlags(argv, process.cwd());
  // Where Electron cannot make the folder that was asked for, it silently takes the usual one, with other data in it.
  const asked = app.commandLine.getSwitchValue('user-data-dir');
  const notMade = asked !== '' && !existsSync(asked) && dataFolderFailure(resolve(asked));
  if (notMade) return showFailureAndExit(notMade);
  // Chromium reorders the arguments that it passes on, so they travel as data.
  if (!app.requestSingleInstanceLock({ argv })) {
    // Electron gives the same answer whether another launch holds the lock or the lock could not be written.
    const failure = dataFolderFailure(app.getPath('userData'));
    return failure ? showFailureAndExit(failure) : app.quit();
  }
  const desktop = new Desktop(flags);

  app.on('second-instance', (_event, _argv, folder, data) => {
    const sent: unknown = Reflect.get(Object(data), 'argv');
    desktop.launch(parseFlags(Array.isArray(sent) ? sent.map(String) : [], folder));
  });
  app.on('window-all-closed', () => process.platform !== 'darwin' && app.quit());
  // From 44 on, Electron would give the user's first client certificate to any server of an image that asks for one.
  app.on('select-client-certificate', (event, _page, _url, _certificates, select) => {
    event.preventDefault();
    select();
  });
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

/** Without the lock, the store and the log are left alone: another launch may be using them. */
function showFailureAndExit(failure: Failure): void {
  console.error(`${failure.cause} ${failure.remedy}`);
  app.on('window-all-closed', () => app.quit());
  app.on('will-quit', () => app.exit(1));
  void app.whenReady().then(() => {
    lockDownSession();
    routeCalls();
    refuseCallsOf(createWindow((_source, line) => console.error(line)).webContents, failure);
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
