import { checkUp } from '#main/hermes/check-up';
import type { LocalHost } from '#main/host/local/local-host';
import { clearCache } from '#main/store/cache';
import type { Store } from '#main/store/store';
import { type Failure, toFailure } from '#shared/failure';
import { serverCalls, type ServerPushes, type TestStage } from '#shared/ipc/servers';
import type { Log } from '#shared/log';
import { remoteHermes } from '../backend';
import { mayInterrupt } from '../interrupting';
import { keptSecrets } from '../kept-secrets';
import type { OpenWindows } from '../open-windows';
import type { PageChannel } from '../page-channel';
import type { Questions } from '../questions';
import { eraseSnapshots, prepareRemoval } from '../remove-server';
import { ServerList } from '../server-list';

interface Parts {
  page: PageChannel;
  store: Store;
  windows: OpenWindows;
  local: LocalHost;
  questions: Questions;
  log: Log;
  sshConfig: () => string | undefined;
  signal: AbortSignal;
}

export function serveServers({ page, store, windows, local, questions, log, sshConfig, signal }: Parts): void {
  const servers = new ServerList(store);
  const push = page.pusher<ServerPushes>();

  page.serve(serverCalls, {
    'servers.list': () => servers.all(),
    'servers.aliases': async () => (await import('#main/host/remote/aliases')).sshAliases(local, sshConfig(), signal),
    'servers.save': async (server) => {
      const open = windows.scopeOf(server.id);
      servers.save(server);
      if (open && (await mayInterrupt([open], 'Reconnect'))) windows.rebind(open, {});
    },
    'servers.remove': async (id) => {
      if (!servers.find(id)) return;
      const erase = await prepareRemoval(store, id, { local, sshConfig: sshConfig() }, signal);
      const open = windows.scopeOf(id);
      if (open && !(await mayInterrupt([open], 'Remove'))) return;
      if (open && windows.scopes.length === 1) windows.open('local');
      if (open) await eraseSnapshots(open.backend, signal);
      if (open) windows.closeWindow(open);
      erase();
    },
    'servers.open': (id) => windows.open(id),
    'servers.test': async (server): Promise<Failure | null> => {
      const passed = (stage: TestStage): void => push('servers.passed', stage);
      const { hermes, remote } = remoteHermes(
        { ...server, relay: false },
        { local, questions, log, sshConfig: sshConfig(), onStagePassed: passed, usesExtension: () => false },
      );
      const failure = await checkUp(hermes, server.folder || '~', passed, signal).then(() => null, toFailure);
      questions.showBanner(null);
      await remote.close();
      return failure;
    },
    'servers.clearCache': () => store.database.erase(() => clearCache(store.database, null)),
    'servers.forgetSecrets': () => store.database.erase(() => keptSecrets(store).remove()),
  });
}
