import type { Host } from '#main/host/host';
import { resolveChain } from '#main/host/remote/ssh/config';
import { secretIdsOf } from '#main/host/remote/ssh/secret-ids';
import { eraseServer } from '#main/store/erase-server';
import type { Store } from '#main/store/store';
import { FailureError, messageOf } from '#shared/failure';
import type { Backend } from './backend';
import { keptSecrets } from './kept-secrets';
import { ServerList } from './server-list';

/**
 * Finds out what goes with a server, and gives the function that erases it all. That must be called after the
 * server's window has closed, since a closing chat saves itself.
 */
export async function prepareRemoval(
  store: Store,
  serverId: string,
  ssh: { local: Host; sshConfig: string | undefined },
  signal: AbortSignal,
): Promise<() => void> {
  const servers = new ServerList(store);
  const secrets = keptSecrets(store);

  // The other servers are asked what they use, because this one's alias may have left the SSH config already.
  const usedByOthers = async (): Promise<string[]> => {
    if (servers.failure) throw new FailureError(servers.failure);
    const others = servers.all().filter(({ id, prefix }) => id !== serverId && prefix === '');
    const chains = await Promise.all(
      others.map(({ destination }) => resolveChain(ssh.local, destination, ssh.sshConfig, signal)),
    );
    return chains.flatMap(({ jumps, server }) => [...jumps, server].flatMap(secretIdsOf));
  };
  const saved = Object.keys(secrets.get());
  const needed = saved.length === 0 ? [] : await usedByOthers().catch(cannotTellSecretsApart);
  const unneeded = saved.filter((id) => !needed.includes(id));

  return () =>
    store.database.erase(() => {
      servers.remove(serverId);
      eraseServer(store.database, serverId);
      if (unneeded.length > 0)
        secrets.set(Object.fromEntries(Object.entries(secrets.get()).filter(([id]) => !unneeded.includes(id))));
    });
}

/** They lie on the server, so they stay if it is not connected. */
export async function eraseSnapshots(
  { workspace, remote }: Pick<Backend, 'workspace' | 'remote'>,
  signal: AbortSignal,
): Promise<void> {
  if (remote?.status.type !== 'connected') return;
  const { snapshots, log } = workspace.context;
  // A chat that closed afterwards would take a last snapshot, and so make its repository again.
  await Promise.all(workspace.chats.map(({ changes }) => changes.close({ goesOn: true })));
  await snapshots.eraseAll(signal).catch((error: unknown) => log('app', `Snapshots were left: ${messageOf(error)}`));
}

function cannotTellSecretsApart(error: unknown): never {
  throw new FailureError({
    kind: 'refused',
    cause: `Petasos could not tell which saved passwords your other servers use. ${messageOf(error)}`,
    remedy: 'Nothing was removed. Mend that, or choose Forget saved passwords in Settings, and try again.',
  });
}
