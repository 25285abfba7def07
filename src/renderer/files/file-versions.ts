import type { ChatView } from '#shared/chat';
import type { ChatStore } from '../chat/chat-store';

/** Gathers the paths of one drawing into one call, and lets a path that is still being written pass unasked. */
const BATCH_MS = 100;

const KEPT = 2000;

type Ask = (folder: string | null, paths: string[]) => Promise<(string | null)[]>;

interface Entry {
  folder: string | null;
  path: string;
  /** Null where there is no such file, and unset until the host has answered. */
  version?: string | null;
  isStale: boolean;
  listeners: Set<() => void>;
}

/** Differs whenever Hermes may have finished writing something, and not from one chunk of text to the next. */
function progressOf({ turns, open, work, agent }: ChatView): string {
  const last = open?.parts.at(-1);
  return [turns.length, open?.parts.length, last?.type === 'tool' && last.status, work.isRunning, agent.type].join();
}

/** Which of the paths drawn in one chat name a file. They are asked about in batches, and again after each step. */
export class FileVersions {
  readonly #entries = new Map<string, Entry>();
  #willAsk = false;

  constructor(
    chat: ChatStore,
    private readonly ask: Ask,
  ) {
    chat.subscribe((now, before) => progressOf(now) !== progressOf(before) && this.refresh());
  }

  get(folder: string | null, path: string): string | null | undefined {
    return this.#entries.get(`${folder}\0${path}`)?.version;
  }

  watch(folder: string | null, path: string, listener: () => void): () => void {
    const key = `${folder}\0${path}`;
    const entry = this.#entries.get(key) ?? { folder, path, isStale: true, listeners: new Set() };
    this.#entries.set(key, entry);
    entry.listeners.add(listener);
    if (entry.isStale) this.#askSoon();
    return () => {
      entry.listeners.delete(listener);
      const isWorthKeeping = entry.version !== undefined && this.#entries.size <= KEPT;
      if (entry.listeners.size === 0 && !isWorthKeeping) this.#entries.delete(key);
    };
  }

  refresh(): void {
    for (const entry of this.#entries.values()) entry.isStale = true;
    this.#askSoon();
  }

  #askSoon(): void {
    if (this.#willAsk) return;
    this.#willAsk = true;
    setTimeout(() => {
      this.#willAsk = false;
      const wanted = this.#entries.values().filter(({ isStale, listeners }) => isStale && listeners.size > 0);
      for (const [folder, entries] of Map.groupBy(wanted, (entry) => entry.folder)) void this.#update(folder, entries);
    }, BATCH_MS);
  }

  async #update(folder: string | null, entries: Entry[]): Promise<void> {
    for (const entry of entries) entry.isStale = false;
    // While a server is out of reach, what was known stands, and is asked again at the next occasion.
    const versions = await this.ask(
      folder,
      entries.map(({ path }) => path),
    ).catch(() => null);
    for (const [index, entry] of entries.entries()) {
      entry.version = (versions ? versions[index] : entry.version) ?? null;
      entry.isStale ||= !versions;
      for (const listener of entry.listeners) listener();
    }
  }
}
