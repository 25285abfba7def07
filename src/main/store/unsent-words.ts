import { z } from 'zod';
import type { Draft, DraftChange, Message } from '#shared/chat';
import { commentsOf, withoutComments } from '#shared/comments';
import { attachmentsSchema, commentSchema, messageSchema } from '#shared/ipc/chat';
import type { LineComment } from '#shared/transcript/model';
import type { Database } from './database';
import { ImageStore } from './images';

/** What the user has written in one chat and Hermes has not been sent: the draft and the outbox. */
export class UnsentWords {
  readonly #chat: [server: string, chatId: string];
  readonly #images: ImageStore;

  constructor(
    private readonly database: Database,
    server: string,
    chatId: string,
  ) {
    this.#chat = [server, chatId];
    this.#images = new ImageStore(database, server, chatId);
  }

  draft(): Draft {
    const [text = ''] = this.#draftPart('text', z.string());
    const [attachments = []] = this.#draftPart('attachments', attachmentsSchema);
    return { text, attachments: [...attachments, ...this.comments()] };
  }

  comments(): LineComment[] {
    return this.#draftPart('comments', z.array(commentSchema)).flat();
  }

  editedTurn(): string | undefined {
    return this.#draftPart('replaces', z.string())[0];
  }

  /** Each part has its own row, so that a keystroke does not write the images again. An empty part has none. */
  saveDraft(change: DraftChange, now: number): void {
    const { attachments } = change;
    const comments = change.comments ?? commentsOf(change);
    const draft = {
      ...change,
      ...(attachments && { attachments: withoutComments(attachments), comments }),
    };
    this.database.transaction(() => {
      for (const [part, value] of Object.entries(draft)) {
        // Reading throws if what is there does not parse, and so keeps it from being overwritten.
        this.#draftPart<unknown>(part, typeof value === 'object' ? attachmentsSchema : z.string());
        this.database.run('DELETE FROM drafts WHERE server = ? AND chat_id = ? AND part = ?', ...this.#chat, part);
        const json = this.#images.pack(`draft ${part}`, value);
        if (value.length === 0) continue;
        this.database.run('INSERT INTO drafts VALUES (?, ?, ?, ?, ?)', ...this.#chat, part, json, now);
      }
    });
  }

  outbox(): Message[] {
    const sql = 'SELECT json FROM outbox WHERE server = ? AND chat_id = ? ORDER BY position';
    return this.database.all(this.#images.row(messageSchema), sql, ...this.#chat);
  }

  saveOutbox(messages: Message[]): void {
    this.database.transaction(() => {
      this.database.run('DELETE FROM outbox WHERE server = ? AND chat_id = ?', ...this.#chat);
      const sql = 'INSERT INTO outbox SELECT ?, ?, key, value FROM json_each(?)';
      this.database.run(sql, ...this.#chat, this.#images.pack('outbox', messages));
    });
  }

  #draftPart<Part>(part: string, schema: z.ZodType<Part>): Part[] {
    const sql = 'SELECT json FROM drafts WHERE server = ? AND chat_id = ? AND part = ?';
    return this.database.all(this.#images.row(schema), sql, ...this.#chat, part);
  }
}
