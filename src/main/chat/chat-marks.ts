import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import type { Kept } from '#main/store/kept';
import type { Store } from '#main/store/store';
import type { Activity, Draft } from '#shared/chat';
import { leadingWords } from '#shared/comments';
import { messageOf } from '#shared/failure';
import { Listeners } from '#shared/listeners';
import type { ChatMark } from '#shared/sessions';
import type { Chat } from './chat';
import type { Workspace } from './workspace';

const STATES: Record<Activity, ChatMark['state']> = {
  idle: null,
  'handed-over': null,
  sending: 'working',
  'no-room': 'working',
  'other-window': 'working',
  working: 'working',
  summarising: 'working',
  stopping: 'working',
  'working-on-server': 'working',
  following: 'working',
  'needs-you': 'needs-you',
  'turn-lost': 'failed',
  failed: 'failed',
};

/** What the sidebar knows of chats from us and not from Hermes: which work, wait or are unread, and which it lacks. */
export class ChatMarks {
  readonly changed = new Listeners<ChatMark[]>();
  readonly #unread: Kept<string[]>;
  #home: string | null = null;
  #told: ChatMark[] = [];
  /** The ids of chats whose session has been deleted in Hermes. */
  #deleted = new Set<string>();

  constructor(
    private readonly workspace: Workspace,
    store: Store,
    private readonly signal: AbortSignal,
  ) {
    this.#unread = store.kept(`unread:${workspace.server.id}`, z.array(z.string()), []);
    workspace.eachChat((chat) => this.#follow(chat));
    workspace.historyChanged.add(() => void this.#findDeleted().then(() => this.update()));
    workspace.watchBegan.add((chat) => this.#markRead(chat));
    for (const chat of workspace.chats) if (workspace.isWatched(chat)) this.#markRead(chat);
  }

  async all(): Promise<ChatMark[]> {
    this.#home = await this.workspace.context.hermes.install().then(
      ({ home }) => home,
      () => null,
    );
    void this.#findDeleted().then(() => this.update());
    return (this.#told = this.#gather());
  }

  async #findDeleted(): Promise<void> {
    const { hermes, index, log } = this.workspace.context;
    try {
      const entries = index.withOwnWords().filter(({ id }) => index.wasStored(id));
      const history = await hermes.history();
      const found = await history.chats(
        entries.flatMap(({ sessionId }) => sessionId ?? []),
        this.signal,
      );
      const gone = entries.filter(({ sessionId }) => !found.some((chat) => chat.sessionId === sessionId));
      const hasDatabase = gone.length > 0 && (await history.missingPath(this.signal)) === null;
      this.#deleted = new Set(hasDatabase ? gone.map(({ id }) => id) : []);
    } catch (error) {
      if (!this.signal.aborted) log('app', `Could not check for deleted chats: ${messageOf(error)}`);
    }
  }

  #markRead(chat: Chat): void {
    const unread = this.#unread.get();
    if (unread.includes(chat.id)) this.#unread.set(unread.filter((id) => id !== chat.id));
    this.update();
  }

  update(): void {
    const marks = this.#gather();
    if (isDeepStrictEqual(marks, this.#told)) return;
    this.#told = marks;
    this.changed.emit(marks);
  }

  #follow(chat: Chat): void {
    let last = '';
    chat.changed.add(({ title, sessionId, activity, isDeleted, work }) => {
      const now = JSON.stringify([title, sessionId, activity, isDeleted, work.isRunning]);
      if (now !== last) this.update();
      last = now;
    });
    chat.turnEnded.add(() => {
      if (!this.workspace.isWatched(chat)) this.#unread.set([...new Set([...this.#unread.get(), chat.id])]);
      this.update();
    });
  }

  #gather(): ChatMark[] {
    const { index } = this.workspace.context;
    const unread = this.#unread.get();
    const held = new Map(this.workspace.chats.map((chat) => [chat.id, chat]));
    const kept = [...index.withOwnWords(), ...[...unread, ...held.keys()].flatMap((id) => index.find(id) ?? [])];
    return [...new Map(kept.map((entry) => [entry.id, entry])).values()]
      .filter(({ home }) => home === null || this.#home === null || home === this.#home)
      .flatMap(({ id, sessionId, title, folder, activeAt }): ChatMark[] => {
        const chat = held.get(id);
        // Words that were never sent keep even a deleted chat in reach.
        if ((chat?.view.isDeleted ?? this.#deleted.has(id)) && !index.hasUnsentWords(id)) return [];
        const resting = chat?.view.work.isRunning ? 'background' : null;
        const state = (chat && STATES[chat.view.activity]) ?? (unread.includes(id) ? 'unread' : resting);
        const named = title ?? nameOf(this.workspace.draftOf(id));
        return named === '' ? [] : [{ chatId: id, sessionId, title: named, folder, activeAt, state }];
      });
  }
}

function nameOf(draft: Draft): string {
  const [first] = draft.attachments;
  return leadingWords(draft).trim().slice(0, 80) || (first && 'name' in first ? first.name : '');
}
