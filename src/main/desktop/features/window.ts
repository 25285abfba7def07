import { dialog, shell } from 'electron';
import { LocalHost } from '#main/host/local/local-host';
import { windowCalls, type WindowPushes } from '#shared/ipc/window';
import type { Scope } from '../scope';
import { markDrawn } from '../window';
import { waitingRequests } from './attention';

const RECENT_FOLDERS = 8;

export function serveWindow(scope: Scope): void {
  const { desktop, window, workspace } = scope;
  const { store } = desktop;
  const push = scope.pusher<WindowPushes>();
  store.settingsChanged.add((settings) => push('window.settings', settings), scope.signal);

  window.setTitle(workspace.server.kind === 'local' ? 'Petasos' : `${workspace.server.name} – Petasos`);

  scope.serve(windowCalls, {
    'window.snapshot': () => ({
      server: workspace.server,
      platform: process.platform,
      settings: store.settings,
      warning: store.warning ?? desktop.servers.failure,
    }),
    'window.drawn': () => markDrawn(window),
    'window.changeSettings': (change) => store.changeSettings(change),
    'window.recentFolders': () => workspace.context.index.recentFolders(RECENT_FOLDERS),
    'window.pickFolder': async () => {
      const { filePaths } = await dialog.showOpenDialog(window, {
        title: 'Working folder',
        defaultPath: scope.chat.view.folder ?? undefined,
        properties: ['openDirectory', 'createDirectory'],
      });
      return filePaths[0] ?? null;
    },
    'window.shellTrouble': async () => {
      const { host } = workspace.context.hermes;
      if (!(host instanceof LocalHost)) return null;
      await host.facts(scope.signal);
      return host.shellTrouble();
    },
    'window.showsChat': (shows) => void (scope.showsChat = shows),
    'window.waiting': () => waitingRequests(desktop),
    'window.goToRequest': ({ serverId, chatId }) => desktop.scopeOf(serverId)?.reveal(chatId),
    'window.showLog': () => shell.showItemInFolder(desktop.logPath),
  });
}
