import type { Chat } from '#main/chat/chat';
import type { ChatView } from '#shared/chat';
import { type ChatPatch, diffChat, isEmptyPatch } from '#shared/chat-patch';
import type { ChatSnapshot } from '#shared/ipc/split';

interface Mirror {
  /** What the page has. */
  sent: ChatView;
  /** Null while it is paused. */
  stop: (() => void) | null;
}

/**
 * Keeps a page's copies of chats up to date: each starts from a snapshot, and goes on by patches. A copy that is paused
 * gets none, and later catches up by one.
 */
export class ChatMirrors {
  readonly #mirrors = new Map<Chat, Mirror>();

  constructor(private readonly sendPatch: (chatId: string, patch: ChatPatch) => void) {}

  get paused(): Chat[] {
    return [...this.#mirrors].flatMap(([chat, { stop }]) => (stop ? [] : chat));
  }

  /** The page must be given the result, since the next patch is against it. */
  start(chat: Chat): ChatSnapshot {
    const { view, draft } = chat;
    this.#follow(chat, view);
    return { view, draft };
  }

  /** Sends what has changed since the pause. */
  resume(chat: Chat): void {
    const sent = this.#mirrors.get(chat)?.sent;
    if (!sent) return;
    const { view } = chat;
    this.sendPatch(chat.id, diffChat(sent, view));
    this.#follow(chat, view);
  }

  pause(chat: Chat): void {
    const mirror = this.#mirrors.get(chat);
    mirror?.stop?.();
    if (mirror) mirror.stop = null;
  }

  stop(chat: Chat): void {
    this.pause(chat);
    this.#mirrors.delete(chat);
  }

  #follow(chat: Chat, sent: ChatView): void {
    this.stop(chat);
    const mirror: Mirror = {
      sent,
      stop: chat.changed.add((view) => {
        const patch = diffChat(mirror.sent, view);
        if (!isEmptyPatch(patch)) this.sendPatch(chat.id, patch);
        mirror.sent = view;
      }),
    };
    this.#mirrors.set(chat, mirror);
  }
}
