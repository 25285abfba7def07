import { z } from 'zod';
import type { History } from '#main/hermes/history/history';
import type { Kept } from '#main/store/kept';
import type { Store } from '#main/store/store';
import type { StoredChat } from '#shared/sessions';

/**
 * The chats that were pinned here or in Hermes. We never write Hermes's database, so Unpin only hides a pin of
 * Hermes's here, until Hermes is seen to have dropped it.
 */
export class Pins {
  readonly #pinned: Kept<string[]>;
  readonly #unpinned: Kept<string[]>;

  constructor(store: Pick<Store, 'kept'>, serverId: string) {
    this.#pinned = store.kept(`pins:${serverId}`, z.array(z.string()), []);
    this.#unpinned = store.kept(`unpins:${serverId}`, z.array(z.string()), []);
  }

  set(sessionId: string, isPinned: boolean): void {
    const others = (ids: Kept<string[]>): string[] => ids.get().filter((id) => id !== sessionId);
    const [gains, loses] = isPinned ? [this.#pinned, this.#unpinned] : [this.#unpinned, this.#pinned];
    gains.set([...others(gains), sessionId]);
    loses.set(others(loses));
  }

  /** For a chat that has been deleted. */
  forget(sessionId: string): void {
    for (const ids of [this.#pinned, this.#unpinned]) {
      if (ids.get().includes(sessionId)) ids.set(ids.get().filter((id) => id !== sessionId));
    }
  }

  /** For a chat that has moved to another session. */
  move(from: string, to: string): void {
    if (!this.#pinned.get().includes(from)) return;
    this.set(from, false);
    this.set(to, true);
  }

  async chats(history: History, signal: AbortSignal): Promise<StoredChat[]> {
    const [ours, hermes, unpinned] = await Promise.all([
      history.chats(this.#pinned.get(), signal),
      history.pinned(signal),
      history.chats(this.#unpinned.get(), signal),
    ]);
    // A chat that was not found may be another profile's.
    const dropped = new Set(idsOf(unpinned)).difference(new Set(idsOf(hermes)));
    if (dropped.size > 0) this.#unpinned.set(this.#unpinned.get().filter((id) => !dropped.has(id)));
    const skipped = new Set(idsOf([...ours, ...unpinned]));
    return [...ours, ...hermes.filter(({ sessionId }) => !skipped.has(sessionId))];
  }
}

function idsOf(chats: StoredChat[]): string[] {
  return chats.map(({ sessionId }) => sessionId);
}
