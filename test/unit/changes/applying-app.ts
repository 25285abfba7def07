// An app that applies one range and prints how that ended. Its argument is an `Order` as JSON.
import { applyRange } from '#main/changes/apply';
import type { Range } from '#main/changes/snapshot';
import { SnapshotStore } from '#main/changes/snapshot-store';
import { LocalHost } from '#main/host/local/local-host';
import { RemoteHost, type Route } from '#main/host/remote/remote-host';
import { toFailure } from '#shared/failure';

export interface Order {
  route: Route | null;
  root: string;
  folder: string;
  range: Range;
  /** Permissions do not bind root, so a test of them goes on as this user. */
  user?: number;
}

const { route, root, folder, range, user }: Order = JSON.parse(process.argv[2]!);
if (user !== undefined) {
  process.setgid!(user);
  process.setuid!(user);
}
const { signal } = new AbortController();
const log = () => undefined;
const local = new LocalHost({ log });
const host = route ? new RemoteHost({ route, local, log, relay: false, ask: async () => null, onBanner: log }) : local;
const repository = await new SnapshotStore({ host, root: async () => root, log }).open(folder, signal);
process.stdout.write(JSON.stringify(await applyRange(repository, range, signal).catch(toFailure)));
await host.close();
await local.close();
