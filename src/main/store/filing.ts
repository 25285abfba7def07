import { z } from 'zod';
import type { Database } from './database';

const filingSchema = z.object({
  /** `restored` is for a chat that Hermes may have archived, and that is listed here all the same. */
  shelf: z.enum(['archived', 'restored']).nullable(),
  /** Its newest message when it was archived. Null until Hermes's database has been read. */
  archivedUpTo: z.number().nullable(),
  /** Its newest message when it was last in view. */
  readUpTo: z.number().nullable(),
});

/** Where the user has put a chat, and how far they have read it. Times are Hermes's, as a server has its own clock. */
export type Filing = z.infer<typeof filingSchema>;

const UNFILED: Filing = { shelf: null, archivedUpTo: null, readUpTo: null };

/** The filing of one server's chats, by our id of each. A chat needs no entry in the index to have one. */
export class Filings {
  constructor(
    private readonly database: Database,
    private readonly server: string,
  ) {}

  get(chatId: string): Filing {
    const sql = `SELECT shelf, archived_up_to AS archivedUpTo, read_up_to AS readUpTo FROM filing
      WHERE server = ? AND chat_id = ?`;
    return this.database.all(filingSchema, sql, this.server, chatId)[0] ?? UNFILED;
  }

  change(chatId: string, change: Partial<Filing>): void {
    const { shelf, archivedUpTo, readUpTo } = { ...this.get(chatId), ...change };
    const sql = 'INSERT OR REPLACE INTO filing VALUES (?, ?, ?, ?, ?)';
    this.database.run(sql, this.server, chatId, shelf, archivedUpTo, readUpTo);
  }

  archivedIds(): string[] {
    return this.#idsWhere("shelf = 'archived'");
  }

  /** The archived chats whose newest message has yet to be looked up. */
  undatedIds(): string[] {
    return this.#idsWhere("shelf = 'archived' AND archived_up_to IS NULL");
  }

  #idsWhere(condition: string): string[] {
    const sql = `SELECT chat_id AS id FROM filing WHERE server = ? AND ${condition}`;
    return this.database.all(z.object({ id: z.string() }), sql, this.server).map(({ id }) => id);
  }
}
