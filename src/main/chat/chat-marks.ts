import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import type { Kept } from '#main/store/kept';
import type { Store } from '#main/store/store';
import type { Draft } from '#shared/chat';
import { Listeners } from '#shared/listeners';
import type { ChatMark } from '#shared/sessions';
import type { Chat } from './chat';
import type { Workspace } from './workspace';

/** What the sidebar knows of chats from us and not from Hermes: which work, wait or are unread, and which it lacks. */
export class ChatMarks {
  readonly changed = new Listeners<ChatMark[]>();
  readonly #unread: Kept<string[]>;
  #home: string | null = null;
  #told: ChatMark[] = [];

  constructor(
    private readonly workspace: Workspace,
    store: Store,
  ) {
    this.#unread = store.kept(`unread:${workspace.server.id}`, z.array(z.string()), []);
    workspace.eachChat((chat) => this.#follow(chat));
    workspace.watchBegan.add((chat) => this.#markRead(chat));
    for (const chat of workspace.chats) if (workspace.isWatched(chat)) this.#markRead(chat);
  }

  async all(): Promise<ChatMark[]> {
    this.#home = await this.workspace.context.hermes.install().then(
      ({ home }) => home,
      () => null,
    );
    return (this.#told = this.#gather());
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
    chat.changed.add(({ title, sessionId }) => {
      const now = JSON.stringify([title, sessionId, stateOf(chat)]);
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
        const state = (chat && stateOf(chat)) ?? (unread.includes(id) ? 'unread' : null);
        const named = title ?? nameOf(this.workspace.draftOf(id));
        return named === '' ? [] : [{ chatId: id, sessionId, title: named, folder, activeAt, state }];
      });
  }
}

function nameOf({ text, attachments: [first] }: Draft): string {
  return text.trim().slice(0, 80) || (first && 'name' in first ? first.name : '');
}

function stateOf({ view: { requests, open, outbox, agent } }: Chat): ChatMark['state'] {
  if (requests.some(({ expired }) => !expired)) return 'needs-you';
  const isOnServer = agent.type === 'elsewhere' && agent.writer === 'server';
  return open || isOnServer || outbox.some(({ state }) => state === 'waiting') ? 'working' : null;
}
