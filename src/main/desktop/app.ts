import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { app, BrowserWindow, Menu, nativeTheme } from 'electron';
import { confineOwnPath } from '#main/host/lookup-rule';
import { thisPlatform } from '#main/host/this-platform';
import { type Failure, messageOf } from '#shared/failure';
import type { Platform } from '#shared/platform';
import { showBadge } from './attention/beckon';
import { askToNotify } from './attention/notify';
import { asksIn, revealFirstRequest } from './attention/waiting';
import { appUserModelId } from './conventions';
import { dataFolderFailure } from './data-folder';
import { Desktop } from './desktop';
import { parseFlags } from './flags';
import { mayInterrupt, turnsAtStake } from './interrupting';
import { refuseCallsOf, routeCalls } from './ipc';
import { setApplicationMenu } from './menus';
import { limitPageGarbage } from './page-heap';
import { declarePageScheme, servePage } from './page-scheme';
import { claimOldPageStorage, moveOldPageStorage } from './page-storage';
import { lockDownSession } from './security';
import { markTray, showTray } from './tray';
import { createWindow } from './window';

/** `platform` decides how windows, menus and notifications behave. Paths and programs are always this system's. */
export function runApp(argv: string[], platform: Platform = thisPlatform): void {
  confineOwnPath(thisPlatform, process.env);
  declarePageScheme();
  limitPageGarbage();
  const flags = parseFlags(argv, process.cwd());
  if (platform === 'win32') app.setAppUserModelId(appUserModelId(app.isPackaged));
  // Where Electron cannot make the folder that was asked for, it silently takes the usual one, with other data in it.
  const asked = app.commandLine.getSwitchValue('user-data-dir');
  const notMade = asked !== '' && !existsSync(asked) && dataFolderFailure(resolve(asked), platform);
  if (notMade) return showFailureAndExit(notMade, platform);
  // Chromium reorders the arguments that it passes on, so they travel as data.
  if (!app.requestSingleInstanceLock({ argv })) {
    // Electron gives the same answer whether another launch holds the lock or the lock could not be written.
    const failure = dataFolderFailure(app.getPath('userData'), platform);
    return failure ? showFailureAndExit(failure, platform) : app.quit();
  }
  const desktop = new Desktop(flags, platform);
  const hasOldStorage = claimOldPageStorage(desktop.dataFolder);

  app.on('second-instance', (_event, _argv, folder, data) => {
    const sent: unknown = Reflect.get(Object(data), 'argv');
    void started.then(() => desktop.launch(parseFlags(Array.isArray(sent) ? sent.map(String) : [], folder)));
  });
  app.on('window-all-closed', () => platform !== 'darwin' && app.quit());
  // From 44 on, Electron would give the user's first client certificate to any server of an image that asks for one.
  app.on('select-client-certificate', (event, _page, _url, _certificates, select) => {
    event.preventDefault();
    select();
  });
  // Or Electron would build a menu of its own first.
  Menu.setApplicationMenu(null);
  askBeforeQuitting(desktop);
  closeBeforeQuitting(desktop);

  const started = app.whenReady().then(async () => {
    const comeBack = (): void => desktop.launch(parseFlags([], ''));
    servePage();
    if (hasOldStorage)
      await moveOldPageStorage().catch((error: unknown) =>
        desktop.log('app', `Could not carry over the panes' widths and the zoom: ${messageOf(error)}`),
      );
    lockDownSession();
    routeCalls();
    desktop.eachSettings(({ theme, closeToTray }) => {
      nativeTheme.themeSource = theme;
      showTray(closeToTray, comeBack, platform);
    });
    desktop.waitingChanged.add(() => {
      const { scopes } = desktop;
      const count = scopes.flatMap(asksIn).length;
      showBadge(
        platform,
        scopes.map(({ window }) => window),
        count,
      );
      markTray(count, () => revealFirstRequest(desktop));
    });
    desktop.launch(flags);
    setApplicationMenu((id) => {
      // A Mac's menu bar stays while the window is hidden or minimised, and when there is none.
      const scope = desktop.focused;
      scope?.reveal();
      scope?.command(id);
      if (BrowserWindow.getAllWindows().length === 0) comeBack();
    }, platform);
    askToNotify(platform);
    app.on('activate', (_event, hasVisibleWindows) => hasVisibleWindows || comeBack());
  });
}

/** Without the lock, the store and the log are left alone: another launch may be using them. */
function showFailureAndExit(failure: Failure, platform: Platform): void {
  console.error(`${failure.cause} ${failure.remedy}`);
  app.on('window-all-closed', () => app.quit());
  app.on('will-quit', () => app.exit(1));
  void app.whenReady().then(() => {
    servePage();
    lockDownSession();
    routeCalls();
    refuseCallsOf(createWindow((_source, line) => console.error(line), undefined, platform).webContents, failure);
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
