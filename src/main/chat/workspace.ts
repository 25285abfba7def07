import { SnapshotStore } from '#main/changes/snapshot-store';
import { configStamp } from '#main/hermes/config';
import { ScheduledJobs } from '#main/hermes/cron/scheduled-jobs';
import type { Hermes } from '#main/hermes/hermes';
import type { RemoteHost } from '#main/host/remote/remote-host';
import { Cache } from '#main/store/cache';
import { type ChatEntry, ChatIndex } from '#main/store/chat-index';
import type { Database } from '#main/store/database';
import { enforceSizeLimit } from '#main/store/size-limit';
import { UnsentWords } from '#main/store/unsent-words';
import type { Draft } from '#shared/chat';
import { messageOf } from '#shared/failure';
import type { ServerLabel } from '#shared/ipc/window';
import { Listeners } from '#shared/listeners';
import type { Log } from '#shared/log';
import type { Settings } from '#shared/settings';
import { AgentPool, type SpareSlot } from './agent-pool';
import { BusyFolders } from './changes/busy-folders';
import { snapshotRoot } from './changes/snapshot-root';
import { Chat } from './chat';
import type { ChatContext } from './context';
import { recentOf } from './recent-chats';
import { RelayedTurns } from './relayed-turns';
import { TurnSlots } from './turn-slots';

/** How many agents are kept for chats that are idle and not watched. @released */
export const MAX_IDLE_AGENTS = 3;

export interface WorkspaceOptions {
  server: ServerLabel;
  hermes: Hermes;
  remote: RemoteHost | null;
  database: Database;
  /** Workspaces that may reach the same Hermes must share these two. */
  slots?: TurnSlots;
  folders?: BusyFolders;
  /** All the app's workspaces share this. */
  spare?: SpareSlot;
  log: Log;
  settings(): Settings;
}

/** The chats of one profile on one server. It holds those that are in front, were just left or have an agent. */
export class Workspace {
  readonly server: ServerLabel;
  readonly context: ChatContext;
  readonly jobs: ScheduledJobs;
  /** Hermes's database has changed, by our agents or from outside. */
  readonly historyChanged = new Listeners();
  /** Hermes's config.yaml or .env has changed. */
  readonly configChanged = new Listeners();
  readonly watchBegan = new Listeners<Chat>();
  readonly #opened = new Listeners<Chat>();
  /** Least recently shown first. */
  readonly #chats = new Map<string, Chat>();
  /** New chats that were left with nothing saved. A late attachment or a terminal may still name one. */
  readonly #leftBlank = new Map<string, ChatEntry>();
  readonly #life = new AbortController();
  readonly #watchers = new Map<AbortSignal, Chat>();
  /** A chat stands here once for each piece of work that uses it. */
  readonly #inUse: Chat[] = [];
  /** The chats that were left last, oldest first. They keep all that they have read, and read no more. */
  #recent: Chat[] = [];
  /** Those whose first read is under way. */
  readonly #opening = new WeakSet<Chat>();
  #stamp: string | null = null;
  #configStamp: string | null = null;
  #checking = false;
  #toldOfSize: string | null = null;

  constructor({
    server,
    remote,
    spare,
    slots = new TurnSlots(),
    folders = new BusyFolders(),
    ...shared
  }: WorkspaceOptions) {
    this.server = server;
    this.jobs = new ScheduledJobs(shared.hermes, this.#life.signal);
    const index = new ChatIndex(shared.database, server.id);
    const cache = remote && new Cache(shared.database, server.id);
    const relayed = remote && new RelayedTurns(this, shared.hermes, remote, this.#life.signal);
    const place = { serverId: server.id, remote, databasePath: shared.database.path };
    const root = async (signal: AbortSignal): Promise<string> => {
      const path = await snapshotRoot(place, signal);
      shared.hermes.host.allow(path);
      return path;
    };
    this.context = {
      ...shared,
      serverId: server.id,
      slots,
      folders,
      snapshots: new SnapshotStore({ host: shared.hermes.host, root, log: shared.log }),
      index,
      cache,
      relayed,
      pool: new AgentPool(shared.hermes, shared.log, spare),
    };
    this.configChanged.add(() => this.context.pool.discardSpare());
  }

  get chats(): Chat[] {
    return [...this.#chats.values()];
  }

  /** Tells of each chat that is held, now and later, so that a listener can follow it. */
  eachChat(listener: (chat: Chat) => void): void {
    this.chats.forEach(listener);
    this.#opened.add(listener);
  }

  draftOf(chatId: string): Draft {
    return new UnsentWords(this.context.database, this.server.id, chatId).draft();
  }

  /** By its own id or its session's. Opening only reads. */
  open(id: string): Chat {
    const held = this.#chats.get(id) ?? this.chats.find(({ details }) => details.entry.sessionId === id);
    if (held) return held;
    return this.#hold(this.context.index.find(id) ?? this.#leftBlank.get(id) ?? { ...blankEntry(id), sessionId: id });
  }

  /** Opens a chat for work that waits. A chat from `open` may be let go of, and so go dead, once nobody watches it. */
  async withChat<T>(id: string, work: (chat: Chat) => Promise<T>): Promise<T> {
    const chat = this.open(id);
    this.#inUse.push(chat);
    try {
      return await work(chat);
    } finally {
      this.#inUse.splice(this.#inUse.indexOf(chat), 1);
    }
  }

  /** With no folder given, the last one used, else the home folder. */
  create(id: string, folder: string | null): Chat {
    const [recent = null] = this.context.index.recentFolders(1);
    return this.#chats.get(id) ?? this.#hold({ ...blankEntry(id), folder: folder ?? recent });
  }

  /** Keeps the chat held and up to date until the signal is aborted. A chat may have several watchers. */
  watch(chat: Chat, until: AbortSignal): void {
    const wasWatched = this.isWatched(chat);
    this.#watchers.set(until, chat);
    until.addEventListener('abort', () => {
      this.#watchers.delete(until);
      if (!this.isWatched(chat)) this.#noteLeft(chat);
      this.#tidy();
    });
    if (wasWatched) return;
    this.#recent = this.#recent.filter((recent) => recent !== chat);
    const wasHeld = this.#chats.delete(chat.id) && !this.#opening.has(chat);
    this.#chats.set(chat.id, chat);
    // A chat with no session has nothing to rewrite, and starting now shows at once whether Hermes works.
    if (chat.view.sessionId === null) chat.command({ type: 'wanted' });
    else if (wasHeld) void chat.reader.refresh();
    this.watchBegan.emit(chat);
  }

  isWatched(chat: Chat): boolean {
    return [...this.#watchers.values()].includes(chat);
  }

  isRecent(chat: Chat): boolean {
    return this.#recent.includes(chat);
  }

  /** Cheap enough to call every few seconds. */
  async checkHistory(signal: AbortSignal): Promise<void> {
    if (this.#checking) return;
    this.#checking = true;
    try {
      const { hermes } = this.context;
      const history = await hermes.history();
      const [stamp, config] = await Promise.all([history.stamp(signal), configStamp(hermes, signal)]);
      if (config !== (this.#configStamp ?? config)) this.configChanged.emit();
      this.#configStamp = config;
      if (stamp === this.#stamp) return;
      this.#stamp = stamp;
      this.historyChanged.emit();
      await Promise.all(this.chats.filter((chat) => this.isWatched(chat)).map((chat) => chat.reader.refresh()));
    } catch (error) {
      if (this.#stamp !== null) this.context.log('app', `Could not check Hermes's database: ${messageOf(error)}`);
      this.#stamp = null;
    } finally {
      this.#checking = false;
    }
  }

  /** Ends its agent and lets go of it. What is stored stays. */
  release(chat: Chat): Promise<void> {
    this.#chats.delete(chat.id);
    this.#recent = this.#recent.filter((recent) => recent !== chat);
    if (chat.view.sessionId === null) this.#leftBlank.set(chat.id, chat.details.entry);
    return chat.close();
  }

  async close(): Promise<void> {
    this.#life.abort();
    this.context.pool.discardSpare();
    await Promise.all(this.chats.map((chat) => this.release(chat)));
  }

  #hold(entry: ChatEntry): Chat {
    const chat = new Chat(this.context, entry);
    this.#chats.set(chat.id, chat);
    this.#opening.add(chat);
    void chat.timeline.idle().then(() => this.#opening.delete(chat));
    chat.turnEnded.add(({ outcome }) => {
      const { folder } = chat.view;
      if (outcome.type === 'done' && this.isWatched(chat) && folder !== null) this.context.pool.warm(folder);
      setImmediate(() => this.#tidy());
      this.#checkStoreSize(chat);
    });
    chat.backgroundWorkEnded.add(() => this.#tidy());
    chat.changes.settled.add(() => setImmediate(() => this.#tidy()));
    this.#opened.emit(chat);
    return chat;
  }

  #checkStoreSize(chat: Chat): void {
    const failure = enforceSizeLimit(this.context.database);
    if (!failure || failure.cause === this.#toldOfSize) return;
    this.#toldOfSize = failure.cause;
    chat.notify({ type: 'trouble', failure });
  }

  #noteLeft(chat: Chat): void {
    const left = [...this.#recent, chat].filter((each) => this.#chats.get(each.id) === each);
    this.#recent = recentOf(left);
    for (const old of left)
      if (!this.isRecent(old) && !old.view.open && !this.#inUse.includes(old)) old.timeline.trim();
  }

  /**
   * Lets go of the chats that nobody watches and that do nothing, but for the last few that have an agent, and the
   * recent ones that have none. One whose agent failed opens anew.
   */
  #tidy(): void {
    const idle = this.chats.filter((chat) => !this.isWatched(chat) && !this.#inUse.includes(chat) && chat.isReleasable);
    const worthKeeping = idle
      .filter(({ view }) => view.agent.type !== 'none' && view.sessionId !== null)
      .slice(-MAX_IDLE_AGENTS);
    const isOnlyRead = (chat: Chat): boolean => this.isRecent(chat) && chat.view.agent.type === 'none';
    for (const chat of idle) if (!worthKeeping.includes(chat) && !isOnlyRead(chat)) void this.release(chat);
  }
}

function blankEntry(id: string): ChatEntry {
  return {
    id,
    home: null,
    sessionId: null,
    folder: null,
    title: null,
    isNamed: false,
    modelId: null,
    modeId: null,
    options: {},
    origin: null,
    activeAt: Date.now(),
  };
}
