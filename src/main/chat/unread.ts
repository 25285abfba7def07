import { z } from 'zod';
import { Filings } from '#main/store/filing';
import type { Kept } from '#main/store/kept';
import type { Store } from '#main/store/store';
import { messageOf } from '#shared/failure';
import { Listeners } from '#shared/listeners';
import type { StoredChat } from '#shared/sessions';
import type { Chat } from './chat';
import { chatIdOf, readStoredChats } from './stored-chats';
import type { Workspace } from './workspace';

/** Which chats the user can see. */
export interface Sight {
  isInView(chat: Chat): boolean;
  viewChanged: { add(listener: () => void): unknown };
}

/** How far a server's clock is taken to be behind ours at most. */
const CLOCK_MARGIN_MS = 24 * 60 * 60 * 1000;

/**
 * A chat is unread if it is flagged, by the user or by a turn of ours that ended out of view, or if Hermes has stored a
 * reply since it was last in view. Replies from before Petasos first saw that Hermes home count as read.
 */
export class Unread {
  readonly flagsChanged = new Listeners();
  /** A chat that `among` gave as unread no longer is. */
  readonly caughtUp = new Listeners();
  readonly #flagged: Kept<string[]>;
  readonly #filings: Filings;
  readonly #told = new Set<string>();
  /** Chats whose newest message is being looked up, to be noted as read. */
  readonly #reading = new Set<string[]>();
  #inView: string[] = [];

  constructor(
    private readonly workspace: Workspace,
    private readonly store: Pick<Store, 'kept'>,
    private readonly sight: Sight,
    private readonly signal: AbortSignal,
  ) {
    this.#flagged = store.kept(`unread:${workspace.server.id}`, z.array(z.string()), []);
    this.#filings = new Filings(workspace.context.database, workspace.server.id);
    workspace.eachChat((chat) =>
      chat.turnEnded.add(() => (sight.isInView(chat) ? this.#noteSeen([chat.id]) : this.flag([chat.id]))),
    );
    // A running turn is noted when it ends. At each of its steps, the note would write more than the step itself.
    const isRunning = (id: string): boolean => workspace.chats.some((chat) => chat.id === id && chat.view.open);
    workspace.historyChanged.add(() => this.#noteSeen(this.#inView.filter((id) => !isRunning(id))));
    sight.viewChanged.add(() => this.#followView());
    this.#followView();
  }

  get flagged(): string[] {
    return this.#flagged.get();
  }

  /** A chat that is in view keeps the flag until it next comes into view. */
  flag(chatIds: string[]): void {
    this.#flagged.set([...new Set([...this.flagged, ...chatIds])]);
    this.flagsChanged.emit();
  }

  unflag(chatIds: string[]): void {
    const { flagged } = this;
    if (!chatIds.some((id) => flagged.includes(id))) return;
    this.#flagged.set(flagged.filter((id) => !chatIds.includes(id)));
    this.flagsChanged.emit();
  }

  async markRead(chatIds: string[]): Promise<void> {
    this.unflag(chatIds);
    await this.#catchUp(chatIds);
  }

  /** The flags of a server's profiles are kept together, and those of other profiles stay. */
  async markAllRead(): Promise<void> {
    const { context } = this.workspace;
    const { home } = await context.hermes.install();
    const stored = await readStoredChats(context, this.flagged, this.signal);
    (await this.#keptStart()).set(await this.#newestMessageAt());
    this.unflag(this.flagged.filter((id) => stored.has(id) || context.index.find(id)?.home === home));
    this.caughtUp.emit();
  }

  /** Those with a reply that is unread, or with a flag. */
  async among(chats: StoredChat[]): Promise<Set<StoredChat>> {
    const start = await this.#start();
    const flagged = new Set(this.flagged);
    const seen = new Set([...this.#inView, ...[...this.#reading].flat()]);
    const unread = new Set<StoredChat>();
    for (const chat of chats) {
      const id = chatIdOf(this.workspace.context, chat);
      const { repliedAt = 0 } = chat;
      const hasNews = repliedAt > start && !seen.has(id) && repliedAt > (this.#filings.get(id).readUpTo ?? 0);
      if (!hasNews && !flagged.has(id)) continue;
      unread.add(chat);
      this.#told.add(id);
    }
    return unread;
  }

  async #keptStart(): Promise<Kept<number | null>> {
    const { home } = await this.workspace.context.hermes.install();
    return this.store.kept(`read-before:${this.workspace.server.id}:${home}`, z.number().nullable(), null);
  }

  async #start(): Promise<number> {
    const kept = await this.#keptStart();
    const start = kept.get() ?? (await this.#newestMessageAt());
    if (kept.get() === null && !kept.failure) kept.set(start);
    return start;
  }

  async #newestMessageAt(): Promise<number> {
    const history = await this.workspace.context.hermes.history();
    const { chats } = await history.list({ limit: 1, automated: true, archived: 'too' }, this.signal);
    return chats[0]?.activeAt ?? Date.now() - CLOCK_MARGIN_MS;
  }

  #followView(): void {
    const before = this.#inView;
    this.#inView = this.workspace.chats.filter((chat) => this.sight.isInView(chat)).map(({ id }) => id);
    const entered = this.#inView.filter((id) => !before.includes(id));
    this.unflag(entered);
    this.#noteSeen([...entered, ...before.filter((id) => !this.#inView.includes(id))]);
  }

  #noteSeen(chatIds: string[]): void {
    this.#catchUp(chatIds).catch((error: unknown) => {
      if (!this.signal.aborted) this.workspace.context.log('app', `Could not note what was read: ${messageOf(error)}`);
    });
  }

  async #catchUp(chatIds: string[]): Promise<void> {
    const reading = [...chatIds];
    this.#reading.add(reading);
    try {
      for (const [id, { activeAt }] of await readStoredChats(this.workspace.context, chatIds, this.signal)) {
        if (activeAt > (this.#filings.get(id).readUpTo ?? 0)) this.#filings.change(id, { readUpTo: activeAt });
      }
    } finally {
      this.#reading.delete(reading);
    }
    if (chatIds.filter((id) => this.#told.delete(id)).length > 0) this.caughtUp.emit();
  }
}
