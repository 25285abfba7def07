import type { Chat } from '#main/chat/chat';
import type { Workspace } from '#main/chat/workspace';
import { Listeners } from '#shared/listeners';
import { hasChat, type Split, withChat, withoutChat, withReplacement } from '#shared/split';

/** The chats that one window watches: those in its panes, and any others that its page has asked for. */
export class WatchedChats {
  /** The panes or the focus have changed. Gives the chats that had no pane before. */
  readonly splitChanged = new Listeners<Chat[]>();
  /** `isInView` may now answer otherwise for some chat. */
  readonly viewChanged = new Listeners();
  /** The window no longer watches this chat at all. */
  readonly left = new Listeners<Chat>();
  /** This chat has been deleted. */
  readonly removed = new Listeners<Chat>();
  #split: Split<Chat>;
  /** By the id that the page gave each watch. Several can be of one chat, also of one in a pane. */
  readonly #watches = new Map<string, Chat>();
  /** What ends each chat's watch in the workspace. */
  readonly #stops = new Map<Chat, AbortController>();
  /** Null until the page has said. Only the focused chat is sure to have room. */
  #hiddenIds: string[] | null = null;

  constructor(
    private readonly workspace: Pick<Workspace, 'watch'>,
    first: Split<Chat>,
  ) {
    this.#split = first;
    this.#updateWatches();
  }

  get split(): Split<Chat> {
    return this.#split;
  }

  get focused(): Chat {
    return this.#split.focused;
  }

  has(chat: Chat): boolean {
    return this.#stops.has(chat);
  }

  /** Whether the window shows the chat's transcript. The window itself may be hidden. */
  isInView(chat: Chat): boolean {
    return this.#hiddenIds ? this.has(chat) && !this.#hiddenIds.includes(chat.id) : chat === this.focused;
  }

  /** The page names the chats that have a pane and yet cannot be seen. */
  setHidden(chatIds: string[]): void {
    this.#hiddenIds = chatIds;
    this.viewChanged.emit();
  }

  focus(chat: Chat, beside = false): void {
    this.#change(withChat(this.#split, chat, beside));
  }

  /** For a chat that is made from another, which can take long enough for the focus to move. */
  replace(chat: Chat, next: Chat): void {
    if (hasChat(this.#split, chat) && !hasChat(this.#split, next))
      this.#change(withReplacement(this.#split, chat, next));
  }

  closePane(chat: Chat): void {
    this.#change(withoutChat(this.#split, chat));
  }

  watch(watchId: string, chat: Chat): void {
    this.#watches.set(watchId, chat);
    this.#updateWatches();
    this.viewChanged.emit();
  }

  unwatch(watchId: string): void {
    this.#watches.delete(watchId);
    this.#updateWatches();
  }

  /** For a chat that has been deleted. If it has the only pane, that goes to the chat that `next` makes. */
  remove(chat: Chat, next: () => Chat): void {
    for (const [watchId, watched] of this.#watches) if (watched === chat) this.unwatch(watchId);
    if (this.#split.panes.length > 1) this.closePane(chat);
    else if (this.focused === chat) this.focus(next());
    this.removed.emit(chat);
  }

  /** A page that has loaded anew knows nothing of the old one's watches, so it could never end them. */
  resetForNewPage(): void {
    this.#watches.clear();
    this.#updateWatches();
    this.#hiddenIds = null;
    this.viewChanged.emit();
  }

  #change(split: Split<Chat>): void {
    const entered = split.panes.map(({ chat }) => chat).filter((chat) => !hasChat(this.#split, chat));
    this.#split = split;
    this.#updateWatches();
    this.splitChanged.emit(entered);
    this.viewChanged.emit();
  }

  #updateWatches(): void {
    const wanted = new Set([...this.#split.panes.map(({ chat }) => chat), ...this.#watches.values()]);
    // New watches start first, since the end of one makes the workspace let go of every idle chat that has none.
    for (const chat of wanted) {
      if (this.has(chat)) continue;
      const stop = new AbortController();
      this.#stops.set(chat, stop);
      this.workspace.watch(chat, stop.signal);
    }
    for (const [chat, stop] of this.#stops) {
      if (wanted.has(chat)) continue;
      this.#stops.delete(chat);
      stop.abort();
      this.left.emit(chat);
    }
  }
}
