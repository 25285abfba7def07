// What the Memory page shows in the demo. It is in no file, and the scripted model reads none of it.
import { FailureError } from '#shared/failure';
import {
  type EntryChange,
  type Memory,
  type MemoryStore,
  sizeOfEntries,
  type StoreName,
  withChange,
} from '#shared/memory';

const LIMITS = { memory: 2200, user: 1375 };

export class SampleMemory {
  readonly #texts = {
    memory: ['Prices are whole cents, rounded half even.', 'The tests run with npm test, and need no network.'],
    user: ['Prefers short answers, with the command first.'],
  };

  read(): Memory {
    const store = (name: StoreName): MemoryStore => ({
      entries: this.#texts[name].map((text) => ({ text, whyBlocked: null })),
      limit: LIMITS[name],
      isOn: true,
    });
    const stores = { memory: store('memory'), user: store('user') };
    return { stores, provider: null, soulLimit: { characters: 20_000, isFixed: false }, whySoulBlocked: null };
  }

  change(change: EntryChange): void {
    const texts = withChange(this.#texts[change.store], change);
    if (sizeOfEntries(texts) > LIMITS[change.store])
      throw new FailureError({
        kind: 'limit',
        cause: 'That would pass the limit.',
        remedy: 'Shorten it, or remove an entry.',
      });
    this.#texts[change.store] = texts;
  }
}
