import { join } from 'node:path';
import { app, type BrowserWindow } from 'electron';
import { Store } from '#main/store/store';
import { FailureError, messageOf, toFailure } from '#shared/failure';
import type { ServerLabel } from '#shared/ipc/window';
import type { Log } from '#shared/log';
import { FEATURES } from './features';
import { firstChat } from './first-chat';
import type { Flags } from './flags';
import { answerCallsOf } from './ipc';
import { fileLog } from './log-file';
import { Scope } from './scope';
import { createWindow } from './window';
import { DEMO_SERVER, LOCAL_SERVER, openWorkspace } from './workspaces';

export interface Opening {
  /** Starts a new chat there, where otherwise the last chat would come back. */
  folder?: string | null;
  profile?: string;
}

/** The running app: its store, its log, and a window for each server that is open. */
export class Desktop {
  readonly dataFolder = app.getPath('userData');
  readonly logPath = join(this.dataFolder, 'logs', 'petasos.log');
  readonly log: Log = fileLog(this.logPath);
  readonly #scopes = new Map<BrowserWindow, Scope>();
  readonly #closing = new Set<Promise<void>>();
  #store: Store | null = null;

  constructor(readonly flags: Flags) {}

  get store(): Store {
    return (this.#store ??= new Store(join(this.dataFolder, 'petasos.db')));
  }

  get scopes(): Scope[] {
    return [...this.#scopes.values()];
  }

  launch(): void {
    this.open(this.flags.demo ? DEMO_SERVER : LOCAL_SERVER, { folder: this.flags.cwd });
  }

  /** Brings up the server's window, opening it if need be. */
  open(server: ServerLabel, opening: Opening = {}): void {
    const existing = this.scopes.find(({ workspace }) => workspace.server.id === server.id);
    if (existing) return existing.window.show();
    const window = createWindow(this.log);
    window.on('closed', () => this.#unbind(window));
    this.#bind(window, server, opening);
  }

  /** Moves a window to another profile. The page is loaded afresh, so nothing of the old one can linger in it. */
  switchProfile({ window, workspace }: Scope, profile: string): void {
    this.#unbind(window);
    this.#bind(window, workspace.server, { profile });
    window.webContents.reload();
  }

  async close(): Promise<void> {
    for (const window of this.#scopes.keys()) this.#unbind(window);
    await Promise.all(this.#closing);
    this.#store?.database.close();
  }

  #bind(window: BrowserWindow, server: ServerLabel, { folder = null, profile }: Opening): void {
    try {
      const workspace = openWorkspace(this, server, profile);
      const scope = new Scope(this, window, workspace, firstChat(this.store, workspace, folder));
      for (const feature of FEATURES) feature(scope);
      this.#scopes.set(window, scope);
      answerCallsOf(window.webContents, (name, args) => scope.answer(name, args));
    } catch (error) {
      // The page's first call fails with this, and it shows the failure in place of the app.
      const failure = toFailure(error);
      this.log('app', `Could not open a window: ${failure.cause}`);
      answerCallsOf(window.webContents, () => Promise.reject(new FailureError(failure)));
    }
  }

  #unbind(window: BrowserWindow): void {
    const scope = this.#scopes.get(window);
    if (!scope) return;
    this.#scopes.delete(window);
    const closing = scope
      .close()
      .catch((error: unknown) => this.log('app', `Closing a window: ${messageOf(error)}`))
      .finally(() => this.#closing.delete(closing));
    this.#closing.add(closing);
  }
}
