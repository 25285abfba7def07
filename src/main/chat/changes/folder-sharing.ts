import type { ChatContext } from '../context';
import type { FolderUse } from './busy-folders';
import type { ChatFolder } from './chat-folder';

interface Parts {
  context: Pick<ChatContext, 'serverId' | 'folders'>;
  folder: Pick<ChatFolder, 'realPath'>;
  title: () => string;
  signal: AbortSignal;
}

/** How one chat shares its folder: says when it works there, and knows who else does. */
export class FolderSharing {
  constructor(private readonly parts: Parts) {}

  /** Whether an undo, of this chat or another, is writing to the folder. */
  get isBeingUndone(): boolean {
    return this.others().some(({ doing }) => doing === 'undo');
  }

  /** Undos in the folder wait for as long as this is set. */
  setWorking(isWorking: boolean): void {
    const { context, title } = this.parts;
    const { serverId, folders } = context;
    const folder = this.parts.folder.realPath;
    folders.set(this, isWorking && folder !== null ? { serverId, folder, title: title(), doing: 'work' } : null);
  }

  /** All that goes on in the folder but this chat's own work. Its own undo is among them unless it is left out. */
  others(folder = this.parts.folder.realPath, except: object[] = []): FolderUse[] {
    const { serverId, folders } = this.parts.context;
    return folder === null ? [] : folders.around({ serverId, folder }, [this, ...except]);
  }

  async undosEnded(): Promise<void> {
    const { context, signal } = this.parts;
    while (this.isBeingUndone) await context.folders.nextChange(signal);
  }
}
