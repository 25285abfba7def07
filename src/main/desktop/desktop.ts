import { join } from 'node:path';
import { app, type BrowserWindow } from 'electron';
import { SpareSlot } from '#main/chat/agent-pool';
import { BusyFolders } from '#main/chat/changes/busy-folders';
import { TurnSlots } from '#main/chat/turn-slots';
import { thisPlatform } from '#main/host/this-platform';
import { Store } from '#main/store/store';
import { FailureError, messageOf, toFailure } from '#shared/failure';
import { Listeners } from '#shared/listeners';
import type { Log } from '#shared/log';
import type { Platform } from '#shared/platform';
import type { Settings } from '#shared/settings';
import type * as Binding from './binding';
import { closeAction } from './conventions';
import type { Opening } from './first-chat';
import type { Flags } from './flags';
import { mayInterrupt, turnsAtStake } from './interrupting';
import { answerCallsOf, holdCallsOf, refuseCallsOf } from './ipc';
import { fileLog } from './log-file';
import { addContextMenu } from './menus';
import type { OpenWindows } from './open-windows';
import type { Scope } from './scope';
import { ServerList } from './server-list';
import { createWindow, untilDrawn } from './window';
import { WindowMemory } from './window-memory';

/** The running app: its store, its log, and a window for each server that is open. */
export class Desktop implements OpenWindows {
  readonly dataFolder = app.getPath('userData');
  readonly logPath = join(this.dataFolder, 'logs', 'petasos.log');
  readonly log: Log = fileLog(this.logPath);
  readonly waitingChanged = new Listeners();
  isQuitting = false;
  sshConfig: string | undefined;
  readonly #slots = new TurnSlots();
  readonly #folders = new BusyFolders();
  readonly #spare = new SpareSlot();
  readonly #scopes = new Map<BrowserWindow, Scope>();
  readonly #closing = new Set<Promise<void>>();
  /** A store that cannot be opened is shown in a window, in place of the app. */
  readonly #store: Store | FailureError;
  #binding: typeof Binding | null = null;
  #loading: Promise<typeof Binding> | null = null;

  constructor(
    flags: Flags,
    private readonly platform: Platform = thisPlatform,
  ) {
    this.sshConfig = flags.sshConfig ?? undefined;
    try {
      this.#store = new Store(join(this.dataFolder, 'petasos.db'));
    } catch (error) {
      this.#store = new FailureError(toFailure(error));
    }
  }

  get store(): Store {
    if (this.#store instanceof FailureError) throw this.#store;
    return this.#store;
  }

  get servers(): ServerList {
    return new ServerList(this.store);
  }

  get scopes(): Scope[] {
    return [...this.#scopes.values()];
  }

  get focused(): Scope | undefined {
    return this.scopes.find(({ window }) => window.isFocused()) ?? this.scopes[0];
  }

  scopeOf(serverId: string): Scope | undefined {
    return this.scopes.find(({ workspace }) => workspace.server.id === serverId);
  }

  /** Tells of the settings now and at each change. */
  eachSettings(listener: (settings: Settings) => void): void {
    if (this.#store instanceof FailureError) return;
    listener(this.#store.settings);
    this.#store.settingsChanged.add(listener);
  }

  /** For the first launch and each later one. With no flags, the windows that were open come back. */
  launch(flags: Flags): void {
    if (this.isQuitting) return;
    // Until they are bound, the windows of the first launch would be opened a second time.
    if (this.#loading && !this.#binding) return void this.#loading.then(() => this.launch(flags));
    const { demo, server, cwd, sshConfig } = flags;
    this.sshConfig = sshConfig ?? this.sshConfig;
    try {
      const folder = cwd ?? undefined;
      if (server !== null) return this.open(this.servers.byDestination(server).id, { folder, fresh: true });
      if (demo || cwd !== null) return this.open(demo ? 'demo' : 'local', { folder, fresh: cwd !== null });
      const ids = this.scopes.map(({ workspace }) => workspace.server.id);
      const remembered = new WindowMemory(this.store, this.log).open.filter(
        (id) => id === 'local' || this.servers.find(id),
      );
      for (const id of [ids, remembered].find(({ length }) => length > 0) ?? ['local']) this.open(id);
    } catch (error) {
      this.#refuse(createWindow(this.log, undefined, this.platform), error);
    }
  }

  open(serverId: string, opening: Opening = {}): void {
    const existing = this.scopeOf(serverId);
    if (existing)
      return this.#whenLoaded(existing.window, ({ firstChat }) =>
        existing.reveal(opening.fresh ? firstChat(this.store, existing.workspace, opening).id : undefined),
      );
    const memory = new WindowMemory(this.store, this.log);
    const window = createWindow(this.log, memory.boundsOf(serverId), this.platform);
    const rememberOpen = (): void => memory.keepOpen(this.scopes.map(({ workspace }) => workspace.server.id));
    window.on('close', (event) => {
      memory.keepBounds(serverId, window);
      if (!this.#mayClose(window)) event.preventDefault();
    });
    // Windows logs off with no `before-quit`, and may end the process as soon as this returns.
    window.on('session-end', () => {
      this.isQuitting = true;
      for (const [other, { workspace }] of this.#scopes) {
        memory.keepBounds(workspace.server.id, other);
        this.#unbind(other);
      }
      app.quit();
    });
    window.on('closed', () => {
      this.#unbind(window);
      if (!this.isQuitting && this.#scopes.size > 0) rememberOpen();
    });
    addContextMenu(window.webContents, (id) => this.#scopes.get(window)?.command(id));
    this.#whenLoaded(window, (binding) => {
      this.#bind(binding, window, serverId, opening);
      rememberOpen();
    });
  }

  rebind({ window, workspace }: Scope, opening: Opening): void {
    this.#unbind(window);
    this.#whenLoaded(window, (binding) => this.#bind(binding, window, workspace.server.id, opening));
    window.webContents.reload();
  }

  closeWindow({ window }: Scope): void {
    this.#unbind(window);
    window.destroy();
  }

  async close(): Promise<void> {
    for (const window of this.#scopes.keys()) this.#unbind(window);
    await Promise.all(this.#closing);
    if (this.#store instanceof FailureError) return;
    try {
      this.#store.database.rebuildIfErased();
    } catch (error) {
      this.log('app', `Could not rebuild the data file, and will try again at the next quit: ${messageOf(error)}`);
    }
    this.#store.database.close();
  }

  #mayClose(window: BrowserWindow): boolean {
    const scope = this.#scopes.get(window);
    if (this.isQuitting || !scope) return true;
    const action = closeAction(this.platform, {
      isLast: this.#scopes.size === 1,
      closeToTray: this.store.settings.closeToTray,
      isFullScreen: window.isFullScreen(),
    });
    if (action === 'hide') window.hide();
    else if (action === 'leave-full-screen-and-hide')
      window.once('leave-full-screen', () => window.hide()).setFullScreen(false);
    else if (turnsAtStake([scope]).length === 0) return true;
    else void mayInterrupt([scope], 'Close').then((agreed) => agreed && window.destroy());
    return false;
  }

  /**
   * At launch the window comes first. Until its script runs, each step of a page's start needs this thread, so our code
   * loads at the page's first call, while the page runs the rest of its own.
   */
  #whenLoaded(window: BrowserWindow, work: (binding: typeof Binding) => void): void {
    if (this.#binding) return work(this.#binding);
    const called = Promise.withResolvers<void>();
    this.#loading ??= Promise.race([called.promise, untilDrawn(window)]).then(() => import('./binding'));
    const bound = this.#loading.then(
      (binding) => {
        this.#binding = binding;
        if (!window.isDestroyed()) work(binding);
      },
      (error: unknown) => this.#refuse(window, error),
    );
    holdCallsOf(window.webContents, () => (called.resolve(), bound));
  }

  #bind({ bindWindow }: typeof Binding, window: BrowserWindow, serverId: string, opening: Opening): void {
    try {
      const { platform, store, log, logPath, dataFolder } = this;
      const scope = bindWindow(window, opening, {
        platform,
        serverId,
        store,
        slots: this.#slots,
        folders: this.#folders,
        spare: this.#spare,
        fileLog: log,
        logPath,
        dataFolder,
        windows: this,
        sshConfig: () => this.sshConfig,
      });
      this.#scopes.set(window, scope);
      answerCallsOf(window.webContents, (name, args) => scope.page.answer(name, args));
    } catch (error) {
      this.#refuse(window, error);
    }
  }

  #refuse(window: BrowserWindow, error: unknown): void {
    const failure = toFailure(error);
    this.log('app', `Could not open a window: ${failure.cause}`);
    refuseCallsOf(window.webContents, failure);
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
