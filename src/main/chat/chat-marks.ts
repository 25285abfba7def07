import { isDeepStrictEqual } from 'node:util';
import type { Store } from '#main/store/store';
import type { Activity, Draft } from '#shared/chat';
import { leadingWords } from '#shared/comments';
import { messageOf } from '#shared/failure';
import { Listeners } from '#shared/listeners';
import type { ChatMark } from '#shared/sessions';
import { Archive } from './archive';
import type { Chat } from './chat';
import { sessionIdsOf } from './stored-chats';
import { type Sight, Unread } from './unread';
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

/** What the sidebar knows of chats from us and not from Hermes: what they do, how they are filed, and which it lacks. */
export class ChatMarks {
  readonly changed = new Listeners<ChatMark[]>();
  readonly archive: Archive;
  readonly unread: Unread;
  #home: string | null = null;
  #told: ChatMark[] = [];
  /** The ids of chats whose session has been deleted in Hermes. */
  #deleted = new Set<string>();
  /** Chats that Hermes lists by itself. A turn that it never stored, as a command, would else earn a mark for good. */
  #inHermes: string[] = [];

  constructor(
    private readonly workspace: Workspace,
    store: Store,
    private readonly signal: AbortSignal,
    sight: Sight = { isInView: (chat) => workspace.isWatched(chat), viewChanged: workspace.watchBegan },
  ) {
    this.archive = new Archive(workspace, signal);
    this.unread = new Unread(workspace, store, sight, signal);
    workspace.eachChat((chat) => this.#follow(chat));
    workspace.historyChanged.add(() => void this.#findDeleted().then(() => this.update()));
    for (const change of [this.archive.changed, this.unread.flagsChanged, workspace.watchBegan])
      change.add(() => this.update());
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
        [...entries.flatMap(({ sessionId }) => sessionId ?? []), ...sessionIdsOf({ index }, this.unread.flagged)],
        this.signal,
      );
      // A draft or an unread flag would otherwise keep a chat in the list that Hermes has archived.
      for (const chat of found) this.archive.isArchived(chat);
      const foundIds = new Set<string | null>(found.map(({ sessionId }) => sessionId));
      const gone = entries.filter(({ sessionId }) => !foundIds.has(sessionId));
      // A session that a reset has emptied is found, but not listed.
      const listed = new Set(found.map(({ sessionId, repliedAt }) => (repliedAt === undefined ? '' : sessionId)));
      this.#inHermes = entries.filter(({ sessionId }) => sessionId && listed.has(sessionId)).map(({ id }) => id);
      const hasDatabase = gone.length > 0 && (await history.missingPath(this.signal)) === null;
      this.#deleted = new Set(hasDatabase ? gone.map(({ id }) => id) : []);
    } catch (error) {
      this.#inHermes = [];
      if (!this.signal.aborted) log('app', `Could not check for deleted chats: ${messageOf(error)}`);
    }
  }

  update(): void {
    // A check for deleted chats can end after the window has closed, and the store with it.
    if (this.signal.aborted) return;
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
    chat.turnEnded.add(() => this.update());
  }

  #gather(): ChatMark[] {
    const { index } = this.workspace.context;
    const unread = this.unread.flagged;
    // A chat that is only kept for going back to is not read again, and would outlast its deletion in Hermes.
    const live = this.workspace.chats.filter(
      (chat) => this.workspace.isWatched(chat) || chat.view.agent.type !== 'none' || !chat.isReleasable,
    );
    const held = new Map(live.map((chat) => [chat.id, chat]));
    const kept = [
      ...index.withOwnWords(this.#inHermes),
      ...[...unread, ...held.keys()].flatMap((id) => index.find(id) ?? []),
    ];
    return [...new Map(kept.map((entry) => [entry.id, entry])).values()]
      .filter(({ home }) => home === null || this.#home === null || home === this.#home)
      .flatMap(({ id, sessionId, title, folder, activeAt }): ChatMark[] => {
        const chat = held.get(id);
        // Words that were never sent keep even a deleted chat in reach.
        if ((chat?.view.isDeleted ?? this.#deleted.has(id)) && !index.hasUnsentWords(id)) return [];
        const resting = chat?.view.work.isRunning ? 'background' : null;
        const state = (chat && STATES[chat.view.activity]) ?? (unread.includes(id) ? 'unread' : resting);
        const named = title ?? nameOf(this.workspace.draftOf(id));
        const isArchived = this.archive.has(id);
        const isWatched = chat !== undefined && this.workspace.isWatched(chat);
        return named === ''
          ? []
          : [{ chatId: id, sessionId, title: named, folder, activeAt, state, isArchived, isWatched }];
      });
  }
}

function nameOf(draft: Draft): string {
  const [first] = draft.attachments;
  return leadingWords(draft).trim().slice(0, 80) || (first && 'name' in first ? first.name : '');
}
