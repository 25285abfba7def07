import { app, type BrowserWindow, dialog, shell } from 'electron';
import type { Workspace } from '#main/chat/workspace';
import type { Store } from '#main/store/store';
import { windowCalls, type WindowPushes } from '#shared/ipc/window';
import type { Platform } from '#shared/platform';
import { revealRequest } from '../attention/waiting';
import type { OpenWindows } from '../open-windows';
import type { PageChannel } from '../page-channel';
import { ServerList } from '../server-list';
import type { WatchedChats } from '../watched-chats';
import { markDrawn } from '../window';
import { waitingRequests } from './attention';

interface Parts {
  platform: Platform;
  page: PageChannel;
  window: BrowserWindow;
  workspace: Pick<Workspace, 'server' | 'context'>;
  chats: Pick<WatchedChats, 'focused'>;
  store: Store;
  windows: Pick<OpenWindows, 'scopes' | 'scopeOf' | 'waitingChanged'>;
  logPath: string;
  signal: AbortSignal;
}

const RECENT_FOLDERS = 8;

/** The step that the View menu's items take. */
const ZOOM_STEP = 0.5;

export function serveWindow(parts: Parts): void {
  const { platform, page, window, workspace, chats, store, windows, logPath, signal } = parts;
  const push = page.pusher<WindowPushes>();
  let { useExtension } = store.settings;
  store.settingsChanged.add((settings) => {
    push('window.settings', settings);
    if (settings.useExtension !== useExtension) workspace.context.pool.discardSpare();
    ({ useExtension } = settings);
  }, signal);
  windows.waitingChanged.add(() => push('window.waitingChanged', waitingRequests(windows)), signal);

  page.serve(windowCalls, {
    'window.snapshot': () => ({
      server: workspace.server,
      platform,
      settings: store.settings,
      warning: store.warning ?? new ServerList(store).failure,
    }),
    'window.drawn': () => markDrawn(window),
    'window.changeSettings': (change) => store.changeSettings(change),
    'window.recentFolders': () => workspace.context.index.recentFolders(RECENT_FOLDERS),
    'window.pickFolder': async () => {
      const { filePaths } = await dialog.showOpenDialog(window, {
        title: 'Working folder',
        // With none, Electron from 43 on starts in Downloads.
        defaultPath: chats.focused.view.folder ?? app.getPath('home'),
        properties: ['openDirectory', 'createDirectory'],
      });
      return filePaths[0] ?? null;
    },
    'window.shellTrouble': async () => {
      const { host } = workspace.context.hermes;
      if (!host.thisComputer) return null;
      await host.facts(signal);
      return host.thisComputer.shellTrouble();
    },
    'window.waiting': () => waitingRequests(windows),
    'window.goToRequest': ({ serverId, chatId }) => revealRequest(windows.scopeOf(serverId), chatId),
    'window.showLog': () => shell.showItemInFolder(logPath),
    'window.zoom': (way) => {
      const { webContents } = window;
      webContents.zoomLevel = way === 'reset' ? 0 : webContents.zoomLevel + (way === 'in' ? ZOOM_STEP : -ZOOM_STEP);
    },
  });
}
