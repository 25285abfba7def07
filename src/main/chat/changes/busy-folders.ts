import { once, EventEmitter } from 'node:events';

export interface FolderUse {
  serverId: string;
  folder: string;
  /** The chat's title. */
  title: string;
  doing: 'work' | 'undo';
}

/** Which chats are changing files, and where. All windows share one. */
export class BusyFolders {
  readonly #uses = new Map<object, FolderUse>();
  readonly #events = new EventEmitter().setMaxListeners(0);

  /** Null says that the holder has stopped. */
  set(holder: object, use: FolderUse | null): void {
    if (JSON.stringify(use) === JSON.stringify(this.#uses.get(holder) ?? null)) return;
    if (use) this.#uses.set(holder, use);
    else this.#uses.delete(holder);
    this.#events.emit('change');
  }

  /** The uses of this folder, of one inside it and of one around it. */
  around({ serverId, folder }: Pick<FolderUse, 'serverId' | 'folder'>, except: object[] = []): FolderUse[] {
    return [...this.#uses]
      .filter(([holder, use]) => !except.includes(holder) && use.serverId === serverId)
      .map(([, use]) => use)
      .filter((use) => isWithin(use.folder, folder) || isWithin(folder, use.folder));
  }

  async nextChange(signal: AbortSignal): Promise<void> {
    await once(this.#events, 'change', { signal });
  }

  onChange(listener: () => void, until: AbortSignal): void {
    this.#events.on('change', listener);
    until.addEventListener('abort', () => this.#events.off('change', listener));
  }
}

function isWithin(inner: string, outer: string): boolean {
  return inner.startsWith(outer) && /^(?:$|[\\/])/.test(inner.slice(outer.length));
}
