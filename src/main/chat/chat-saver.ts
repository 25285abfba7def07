import { UnsentWords } from '#main/store/unsent-words';
import { type Draft, type DraftChange, EMPTY_DRAFT, type Message } from '#shared/chat';
import { leadingWords } from '#shared/comments';
import type { ChatDetails } from './chat-details';
import type { ChatContext } from './context';
import type { Timeline } from './timeline/timeline';

/** Writes a chat to our store so that, whenever the app dies, each message is in just one of draft, outbox and turns. */
export class ChatSaver {
  /** What was unsent when the chat was opened. */
  readonly initialOutbox: Message[];
  /** The turn whose prompt the draft is an edit of. */
  editedTurn: string | undefined;
  readonly #unsent: UnsentWords;
  #savedOutbox: Message[];

  constructor(
    private readonly context: Pick<ChatContext, 'database' | 'serverId'>,
    private readonly details: ChatDetails,
    private readonly timeline: Pick<Timeline, 'save'>,
  ) {
    this.#unsent = new UnsentWords(context.database, context.serverId, details.entry.id);
    this.initialOutbox = this.#savedOutbox = this.#unsent.outbox();
    this.editedTurn = this.#unsent.editedTurn();
  }

  get draft(): Draft {
    return this.#unsent.draft();
  }

  saveDraft(draft: DraftChange): void {
    this.details.save();
    this.#unsent.saveDraft(draft, Date.now());
    if (draft.replaces !== undefined) this.editedTurn = draft.replaces || undefined;
  }

  /** The message is on the disk itself when this returns. If it throws, the composer still has it. */
  addToOutbox(outbox: Message[], message: Message, fromDraft: boolean): void {
    this.save(outbox);
    const messages = [...this.#savedOutbox, message];
    this.context.database.syncedTransaction(() => {
      this.details.noteMessage(leadingWords(message));
      this.#unsent.saveOutbox(messages);
      if (!fromDraft) return;
      const comments = this.#unsent.comments().filter(({ id }) => !message.attachments?.some((sent) => sent.id === id));
      this.#unsent.saveDraft({ ...EMPTY_DRAFT, comments, replaces: '' }, Date.now());
    });
    this.#savedOutbox = messages;
    if (fromDraft) this.editedTurn = undefined;
  }

  /** The turns and the outbox, in one transaction. If it throws, the next call writes what this one could not. */
  save(messages: Message[]): void {
    const saved = this.#savedOutbox;
    const isSame = messages.length === saved.length && messages.every((message, index) => message === saved[index]);
    this.timeline.save(isSame ? undefined : () => this.#unsent.saveOutbox(messages));
    this.#savedOutbox = messages;
  }
}
