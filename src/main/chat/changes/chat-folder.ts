import type { Repository } from '#main/changes/repository';
import { pathsOf } from '#main/host/paths';
import { type Failure, FailureError, toFailure } from '#shared/failure';
import type { ChatDetails } from '../chat-details';
import type { ChatContext } from '../context';

interface Parts {
  context: Pick<ChatContext, 'hermes' | 'snapshots' | 'settings'>;
  details: Pick<ChatDetails, 'entry' | 'fullFolder'>;
  signal: AbortSignal;
  onMoved: () => void;
  onChange: () => void;
}

export const SWITCHED_OFF: Failure = {
  kind: 'refused',
  cause: 'Snapshots are switched off, so changes cannot be reviewed or undone.',
  remedy: 'Switch them on in Settings.',
};

/** The folder that a chat works in now, and whether snapshots can be taken of it. */
export class ChatFolder {
  /** With its links resolved. Null until that is known, and for the home folder or a root, where a chat holds up no undo. */
  realPath: string | null = null;
  #failure: Failure | null = null;
  #look: { folder: string; done: Promise<void>; hasFailed?: boolean } | null = null;

  constructor(private readonly parts: Parts) {}

  get unavailable(): Failure | null {
    return this.parts.context.settings().takeSnapshots ? this.#failure : SWITCHED_OFF;
  }

  /** Finds out where the folder is and whether it will do, once for each folder that the chat is given. */
  look({ again = false } = {}): Promise<void> {
    const { folder } = this.parts.details.entry;
    if (folder === null) return Promise.resolve();
    if (this.#look?.folder === folder && !(again && this.#look.hasFailed)) return this.#look.done;
    const look = { folder, hasFailed: false, done: this.#locate(folder).catch(() => void (look.hasFailed = true)) };
    this.#look = look;
    return look.done;
  }

  /** Brings `unavailable` up to date, as far as that can be known without a snapshot. */
  async recheck(): Promise<void> {
    await this.use(async () => undefined).catch(() => undefined);
  }

  /**
   * Runs the work on the folder's repository, at once if that is given. Its failure, or its success, becomes
   * `unavailable`.
   */
  async use<Result>(work: (repository: Repository) => Promise<Result>, opened?: Repository): Promise<Result> {
    const { context, signal } = this.parts;
    if (!context.settings().takeSnapshots) throw new FailureError(SWITCHED_OFF);
    try {
      const result = await work(opened ?? (await context.snapshots.open(await this.#path(), signal)));
      this.#setFailure(null);
      return result;
    } catch (error) {
      this.#setFailure(toFailure(error));
      throw error;
    }
  }

  /** Fails for a folder on a share that the user has yet to work in, which would otherwise pass for a missing one. */
  async #path(): Promise<string> {
    const { context, details, signal } = this.parts;
    const path = await details.fullFolder(signal);
    await context.hermes.host.check(path, signal);
    return path;
  }

  async #locate(folder: string): Promise<void> {
    const { context, details, signal, onMoved } = this.parts;
    const { host } = context.hermes;
    const facts = await host.facts(signal);
    const [info, home] = await host.stat([await this.#path(), facts.home], signal);
    if (folder !== details.entry.folder) return;
    const isProject =
      info && info.realPath !== home?.realPath && pathsOf(facts).dirname(info.realPath) !== info.realPath;
    this.realPath = isProject ? info.realPath : null;
    onMoved();
    void this.recheck();
  }

  #setFailure(failure: Failure | null): void {
    if (failure?.cause === this.#failure?.cause) return;
    this.#failure = failure;
    this.parts.onChange();
  }
}
