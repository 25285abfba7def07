import { z } from 'zod';
import { unreadableValue } from '#main/store/database';
import type { Kept } from '#main/store/kept';
import type { Store } from '#main/store/store';
import type { Failure } from '#shared/failure';
import { blankServer, type Server, serverSchema } from '#shared/ipc/servers';

/** The saved servers. Each entry is parsed by itself: one that does not parse is left out, and stays stored as it is. */
export class ServerList {
  readonly #kept: Kept<unknown[]>;

  constructor(store: Store) {
    this.#kept = store.kept('servers', z.array(z.unknown()), []);
  }

  all(): Server[] {
    return this.#kept.get().flatMap((entry) => serverSchema.safeParse(entry).data ?? []);
  }

  /** Says so if `all` leaves any out. */
  get failure(): Failure | null {
    const errors = this.#kept.get().flatMap((entry) => serverSchema.safeParse(entry).error ?? []);
    if (errors.length === 0) return this.#kept.failure;
    const fields = new Set(errors.flatMap(({ issues }) => issues.map(({ path }) => path.join('.'))));
    return unreadableValue(`${errors.length} of the saved servers`, `Missing or unknown: ${[...fields].join(', ')}.`);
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

  /** Fields that this release does not know are kept. */
  save(server: Server): void {
    const entries = this.#kept.get();
    const index = entries.findIndex((entry) => idOf(entry) === server.id);
    this.#kept.set(
      index === -1 ? [...entries, server] : entries.with(index, Object.assign({}, entries[index], server)),
    );
  }

  remove(id: string): void {
    this.#kept.set(this.#kept.get().filter((entry) => idOf(entry) !== id));
  }
}

function idOf(entry: unknown): string | undefined {
  return serverSchema.safeParse(entry).data?.id;
}
