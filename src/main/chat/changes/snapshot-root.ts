import { createHash } from 'node:crypto';
import { dirname, join, posix } from 'node:path';
import type { Host } from '#main/host/host';

interface Place {
  serverId: string;
  remote: Host | null;
  databasePath: string;
}

/**
 * Where a server's snapshots lie: beside our own data, or in the user's state folder on that server. Each entry in a
 * list of servers has a folder of its own there, so that two computers never write to one repository.
 */
export async function snapshotRoot({ serverId, remote, databasePath }: Place, signal: AbortSignal): Promise<string> {
  if (!remote) return join(dirname(databasePath), 'snapshots');
  const { home, env } = await remote.facts(signal);
  const state = env.XDG_STATE_HOME?.startsWith('/') ? env.XDG_STATE_HOME : posix.join(home, '.local/state');
  const name = createHash('sha256').update(serverId).digest('hex').slice(0, 16);
  return posix.join(state, 'petasos/snapshots', name);
}
