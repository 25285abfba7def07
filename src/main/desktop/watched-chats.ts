import type { Chat } from '#main/chat/chat';
import type { Workspace } from '#main/chat/workspace';
import { Listeners } from '#shared/listeners';

interface Watch {
  chat: Chat;
  stop: AbortController;
}

/** The chats that one window watches: the focused one, and any others that its page has asked for. */
export class WatchedChats {
  /** `asked` is whether the page itself asked for the change. */
  readonly focusChanged = new Listeners<{ chat: Chat; asked: boolean }>();
  /** The window no longer watches this chat at all. */
  readonly left = new Listeners<Chat>();
  /** One of the page's watches has ended because its chat was deleted. */
  readonly watchEnded = new Listeners<string>();
  /** True while the terminal covers the chats. */
  areCovered = false;
  #focus: Watch;
  /** By the id that the page gave each watch. Several can be of one chat, also of the focused one. */
  readonly #watches = new Map<string, Watch>();

  constructor(
    private readonly workspace: Pick<Workspace, 'watch'>,
    first: Chat,
  ) {
    this.#focus = this.#start(first);
  }

  get focused(): Chat {
    return this.#focus.chat;
  }

  has(chat: Chat): boolean {
    return [this.#focus, ...this.#watches.values()].some((watch) => watch.chat === chat);
  }

  focus(chat: Chat, asked = false): void {
    const before = this.#focus;
    // The new watch starts first, or the workspace could let go of a chat that both are of.
    this.#focus = this.#start(chat);
    this.#stop(before);
    this.focusChanged.emit({ chat, asked });
  }

  watch(watchId: string, chat: Chat): void {
    const before = this.#watches.get(watchId);
    this.#watches.set(watchId, this.#start(chat));
    if (before) this.#stop(before);
  }

  unwatch(watchId: string): void {
    const watch = this.#watches.get(watchId);
    this.#watches.delete(watchId);
    if (watch) this.#stop(watch);
  }

  /** For a chat that has been deleted. If it has the focus, that goes to the one that `next` makes. */
  remove(chat: Chat, next: () => Chat): void {
    for (const [watchId, watch] of this.#watches) {
      if (watch.chat !== chat) continue;
      this.unwatch(watchId);
      this.watchEnded.emit(watchId);
    }
    if (this.focused === chat) this.focus(next());
  }

  /** A page that has loaded anew knows nothing of the old one's watches, so it could never end them. */
  resetForNewPage(): void {
    this.areCovered = false;
    for (const watchId of this.#watches.keys()) this.unwatch(watchId);
  }

  #start(chat: Chat): Watch {
    const stop = new AbortController();
    this.workspace.watch(chat, stop.signal);
    return { chat, stop };
  }

  #stop({ chat, stop }: Watch): void {
    stop.abort();
    if (!this.has(chat)) this.left.emit(chat);
  }
}
