import type { Chat } from '#main/chat/chat';
import { type ChatPatch, diffChat } from '#shared/chat-patch';
import type { ChatSnapshot } from '#shared/ipc/split';

/** Keeps a page's copies of chats up to date: each starts from a snapshot, and goes on by patches. */
export class ChatMirrors {
  readonly #stops = new Map<Chat, () => void>();

  constructor(private readonly sendPatch: (chatId: string, patch: ChatPatch) => void) {}

  /** The page must be given the result, since the next patch is against it. */
  start(chat: Chat): ChatSnapshot {
    let sent = chat.view;
    const snapshot = { view: sent, draft: chat.draft };
    this.stop(chat);
    const stop = chat.changed.add((view) => {
      this.sendPatch(chat.id, diffChat(sent, view));
      sent = view;
    });
    this.#stops.set(chat, stop);
    return snapshot;
  }

  stop(chat: Chat): void {
    this.#stops.get(chat)?.();
    this.#stops.delete(chat);
  }
}
