import { type Draft, EMPTY_DRAFT, type Message } from '#shared/chat';
import { draftSchema, messageSchema } from '#shared/ipc/chat';
import type { Database } from './database';
import { jsonRow } from './json-row';

const DRAFT_LIFE_MS = 7 * 24 * 60 * 60 * 1000;

/** The outbox is never pruned. */
export function pruneDrafts(database: Database, now: number): void {
  database.run('DELETE FROM drafts WHERE touched_at < ?', now - DRAFT_LIFE_MS);
}

/** What the user has written in one chat and Hermes has not been sent: the draft and the outbox. */
export class UnsentWords {
  readonly #chat: [server: string, chatId: string];

  constructor(
    private readonly database: Database,
    server: string,
    chatId: string,
  ) {
    this.#chat = [server, chatId];
  }

  draft(): Draft {
    const sql = 'SELECT json FROM drafts WHERE server = ? AND chat_id = ?';
    return this.database.all(jsonRow(draftSchema), sql, ...this.#chat)[0] ?? EMPTY_DRAFT;
  }

  saveDraft(draft: Draft, now: number): void {
    if (draft.text === '' && draft.images.length === 0) {
      this.database.run('DELETE FROM drafts WHERE server = ? AND chat_id = ?', ...this.#chat);
    } else {
      this.database.run('INSERT OR REPLACE INTO drafts VALUES (?, ?, ?, ?)', ...this.#chat, JSON.stringify(draft), now);
    }
  }

  outbox(): Message[] {
    const sql = 'SELECT json FROM outbox WHERE server = ? AND chat_id = ? ORDER BY position';
    return this.database.all(jsonRow(messageSchema), sql, ...this.#chat);
  }

  saveOutbox(messages: Message[]): void {
    this.database.together(() => {
      this.database.run('DELETE FROM outbox WHERE server = ? AND chat_id = ?', ...this.#chat);
      messages.forEach((message, position) => {
        this.database.run('INSERT INTO outbox VALUES (?, ?, ?, ?)', ...this.#chat, position, JSON.stringify(message));
      });
    });
  }
}
