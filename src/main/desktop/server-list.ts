import { z } from 'zod';
import type { Kept } from '#main/store/kept';
import type { Store } from '#main/store/store';
import { blankServer, type Server, serverSchema } from '#shared/ipc/servers';

export class ServerList {
  readonly #kept: Kept<Server[]>;

  constructor(store: Store) {
    this.#kept = store.kept('servers', z.array(serverSchema), []);
  }

  all(): Server[] {
    return this.#kept.get();
  }

  find(id: string): Server | undefined {
    return this.all().find((server) => server.id === id);
  }

  /** By name or destination. One that is new is added, so that its drafts can be found again. */
  byDestination(destination: string): Server {
    const known = this.all().find((server) => server.name === destination || server.destination === destination);
    const server = known ?? blankServer(crypto.randomUUID(), destination);
    if (!known) this.save(server);
    return server;
  }

  save(server: Server): void {
    const all = this.all();
    this.#kept.set(this.find(server.id) ? all.map((old) => (old.id === server.id ? server : old)) : [...all, server]);
  }

  remove(id: string): void {
    this.#kept.set(this.all().filter((server) => server.id !== id));
  }
}
