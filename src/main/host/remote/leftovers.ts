import type { ProcessIdentity } from './frames';

interface Listed {
  processes: ProcessIdentity[];
  relays: string[];
}

/** What may still run on the server and should not. The next helper ends it all before it takes a call. */
export class Leftovers {
  readonly processes = new Set<ProcessIdentity>();
  readonly relays = new Set<string>();

  list(): Listed {
    return { processes: [...this.processes], relays: [...this.relays] };
  }

  clear({ processes, relays }: Listed): void {
    for (const process of processes) this.processes.delete(process);
    for (const relay of relays) this.relays.delete(relay);
  }
}
