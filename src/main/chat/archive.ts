import pLimit from 'p-limit';
import type { ArchiveRule } from '#main/hermes/history/chat-list';
import { Filings } from '#main/store/filing';
import { FailureError, messageOf } from '#shared/failure';
import { Listeners } from '#shared/listeners';
import type { StoredChat } from '#shared/sessions';
import type { Chat } from './chat';
import { chatIdOf, readStoredChats, sessionIdsOf } from './stored-chats';
import type { Workspace } from './workspace';

/**
 * The chats that were archived here or in Hermes. Hermes's CLI can neither archive one chat nor bring one back, so both
 * are kept in our store. A chat that was archived here comes back with anything new: a message, a reply or a request.
 */
export class Archive implements ArchiveRule {
  readonly changed = new Listeners();
  readonly #filings: Filings;
  /** One read at a time, so that chats which are archived together share the next. */
  readonly #inTurn = pLimit(1);
  /** The ids of the chats that had Hermes's own flag when they were last read. */
  readonly #inHermes = new Set<string>();

  constructor(
    private readonly workspace: Workspace,
    private readonly signal: AbortSignal,
  ) {
    this.#filings = new Filings(workspace.context.database, workspace.server.id);
    workspace.eachChat((chat) => this.#follow(chat));
    workspace.historyChanged.add(() => void this.#noteNewestMessages());
  }

  has(chatId: string): boolean {
    const { shelf } = this.#filings.get(chatId);
    return shelf === null ? this.#inHermes.has(chatId) : shelf === 'archived';
  }

  /** A turn that is running goes on. */
  add(chatId: string): void {
    if (this.#held(chatId)?.view.activity === 'needs-you')
      throw new FailureError({
        kind: 'refused',
        cause: 'It is waiting for your answer.',
        remedy: 'Answer it or stop it first.',
      });
    this.#filings.change(chatId, { shelf: 'archived', archivedUpTo: null });
    this.changed.emit();
    void this.#noteNewestMessages();
  }

  /** It is noted for any chat, since Hermes may have archived one that has not been listed yet. */
  restore(chatId: string): void {
    if (this.#filings.get(chatId).shelf === 'restored') return;
    const wasArchived = this.has(chatId);
    this.#filings.change(chatId, { shelf: 'restored', archivedUpTo: null });
    if (wasArchived) this.changed.emit();
  }

  sessionIds(): string[] {
    return sessionIdsOf(this.workspace.context, this.#filings.archivedIds());
  }

  /** Also brings our filing up to date with what Hermes's database says of the chat. */
  isArchived(chat: StoredChat): boolean {
    const id = chatIdOf(this.workspace.context, chat);
    const { shelf, archivedUpTo } = this.#filings.get(id);
    const wasArchived = this.has(id);
    if (chat.isArchived) this.#inHermes.add(id);
    else this.#inHermes.delete(id);
    // A turn of ours writes rows all along, and brings its chat back only when it ends.
    const hasNews = archivedUpTo !== null && chat.activeAt > archivedUpTo && !this.#held(id)?.view.can.stop;
    if (hasNews) this.#filings.change(id, { shelf: 'restored', archivedUpTo: null });
    // With nothing left to overrule, Hermes's flag counts again when it is next set.
    if ((hasNews || shelf === 'restored') && !chat.isArchived) this.#filings.change(id, { shelf: null });
    if (wasArchived !== this.has(id) && (hasNews || this.#held(id))) this.changed.emit();
    return this.has(id);
  }

  #held(chatId: string): Chat | undefined {
    return this.workspace.chats.find(({ id }) => id === chatId);
  }

  #follow(chat: Chat): void {
    let sentAt = chat.details.entry.activeAt;
    // These listeners run inside a turn, which a store that cannot be written must not end.
    const bringBack = (): void => {
      try {
        this.restore(chat.id);
      } catch (error) {
        this.workspace.context.log('app', `Could not unarchive chat ${chat.id}: ${messageOf(error)}`);
      }
    };
    chat.turnEnded.add(bringBack);
    chat.changed.add(({ activity }) => {
      const { activeAt } = chat.details.entry;
      if (activeAt !== sentAt || activity === 'needs-you') bringBack();
      sentAt = activeAt;
    });
  }

  /** A server that is out of reach is asked again when its database is next seen. */
  async #noteNewestMessages(): Promise<void> {
    const { context } = this.workspace;
    try {
      await this.#inTurn(async () => {
        for (const [id, { activeAt }] of await readStoredChats(context, this.#filings.undatedIds(), this.signal)) {
          if (this.#filings.get(id).shelf === 'archived') this.#filings.change(id, { archivedUpTo: activeAt });
        }
      });
    } catch (error) {
      if (!this.signal.aborted) context.log('app', `Could not read the archived chats: ${messageOf(error)}`);
    }
  }
}
