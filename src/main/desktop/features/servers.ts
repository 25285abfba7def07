import { checkUp } from '#main/hermes/check-up';
import { clearCache } from '#main/store/cache';
import { type Failure, toFailure } from '#shared/failure';
import { serverCalls, type ServerPushes, type TestStage } from '#shared/ipc/servers';
import { reach } from '../connection';
import { mayInterrupt } from '../interrupting';
import { keptSecrets } from '../kept-secrets';
import { prepareRemoval } from '../remove-server';
import type { Scope } from '../scope';

export function serveServers(scope: Scope): void {
  const { desktop, signal, connection } = scope;
  const { store, servers } = desktop;
  const { local, questions, recent } = connection;
  const push = scope.pusher<ServerPushes>();

  scope.serve(serverCalls, {
    'servers.list': () => servers.all(),
    'servers.aliases': async () =>
      (await import('#main/host/remote/aliases')).sshAliases(local, desktop.sshConfig, signal),
    'servers.save': async (server) => {
      const open = desktop.scopeOf(server.id);
      servers.save(server);
      if (open && (await mayInterrupt([open], 'Reconnect'))) desktop.rebind(open, {});
    },
    'servers.remove': async (id) => {
      if (!servers.find(id)) return;
      const erase = await prepareRemoval(store, id, { local, sshConfig: desktop.sshConfig }, signal);
      const open = desktop.scopeOf(id);
      if (open && !(await mayInterrupt([open], 'Remove'))) return;
      if (open && desktop.scopes.length === 1) desktop.open('local');
      if (open) desktop.closeWindow(open);
      erase();
    },
    'servers.open': (id) => desktop.open(id),
    'servers.test': async (server): Promise<Failure | null> => {
      const passed = (stage: TestStage): void => push('servers.passed', stage);
      const { hermes, remote } = reach(
        desktop,
        { ...server, relay: false },
        { local, questions, log: recent.log, onStagePassed: passed },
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
