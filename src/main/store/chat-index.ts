import { z } from 'zod';
import type { Database } from './database';

/** A chat that began elsewhere and goes on here, in a copy of its session. `activeAt` is the original's, as it was copied. */
const originSchema = z.object({ sessionId: z.string(), activeAt: z.number() });

const json = z.string().transform((text): unknown => JSON.parse(text));

const entrySchema = z.object({
  id: z.string(),
  /** The Hermes home, and so the profile, that it belongs to. Null until that has been found. */
  home: z.string().nullable(),
  /** Null until its first prompt is sent. */
  sessionId: z.string().nullable(),
  folder: z.string().nullable(),
  title: z.string().nullable(),
  /** Whether the user gave it that title before Hermes had a session to rename. */
  isNamed: z.coerce.boolean(),
  /** Set only by the user's own choice. */
  modelId: z.string().nullable(),
  modeId: z.string().nullable(),
  /** By the option's id. */
  options: json.pipe(z.record(z.string(), z.string())),
  origin: json.pipe(originSchema.nullable()),
  activeAt: z.number(),
});

export type ChatEntry = z.infer<typeof entrySchema>;

const SELECT = `SELECT id, home, session_id AS sessionId, folder, title, is_named AS isNamed,
  model_id AS modelId, mode_id AS modeId, options, origin, active_at AS activeAt FROM chats WHERE server = ?`;

/** The tables that have a `server` and a `chat_id`. A turn's events, and an image with its last use, go by themselves. */
export const CHAT_TABLES = ['drafts', 'outbox', 'turns', 'image_uses', 'change_sets', 'undos', 'filing'];

/** The chats on one server that were typed in here. */
export class ChatIndex {
  constructor(
    private readonly database: Database,
    private readonly server: string,
  ) {}

  /** By its own id or by its session's. */
  find(id: string): ChatEntry | undefined {
    const sql = `${SELECT} AND id = ? UNION ALL ${SELECT} AND session_id = ?`;
    return this.database.all(entrySchema, sql, this.server, id, this.server, id)[0];
  }

  /** The chat that this session is, where a chat that has moved to a copy has the session's id for its own. */
  findBySession(sessionId: string): ChatEntry | undefined {
    return this.database.all(entrySchema, `${SELECT} AND session_id = ?`, this.server, sessionId)[0];
  }

  lastCopyOf(sessionId: string): ChatEntry | undefined {
    const sql = `${SELECT} AND origin != 'null' AND origin ->> 'sessionId' = ? ORDER BY origin ->> 'activeAt' DESC`;
    return this.database.all(entrySchema, sql, this.server, sessionId)[0];
  }

  /** Those with words that Hermes's database may not have: a draft, unsent messages, or turns never seen there. */
  withOwnWords(ignoreTurnsOf: string[] = []): ChatEntry[] {
    // A subquery that named `chats` would run once for each chat. The `+` keeps the planner from walking them all in order.
    const sql = `${SELECT} AND id IN (
      SELECT chat_id FROM drafts WHERE server = ? UNION SELECT chat_id FROM outbox WHERE server = ?
      UNION SELECT chat_id FROM turns WHERE server = ? AND NOT is_settled
        AND chat_id NOT IN (SELECT value FROM json_each(?))) ORDER BY +active_at DESC`;
    const { server } = this;
    return this.database.all(entrySchema, sql, server, server, server, server, JSON.stringify(ignoreTurnsOf));
  }

  hasUnsentWords(id: string): boolean {
    const sql = `SELECT 1 FROM drafts WHERE server = ? AND chat_id = ?
      UNION ALL SELECT 1 FROM outbox WHERE server = ? AND chat_id = ?`;
    return this.database.all(z.unknown(), sql, this.server, id, this.server, id).length > 0;
  }

  /** Whether Hermes was once seen to have stored a turn of this chat. */
  wasStored(id: string): boolean {
    const sql = 'SELECT 1 FROM turns WHERE server = ? AND chat_id = ? AND is_settled LIMIT 1';
    return this.database.all(z.unknown(), sql, this.server, id).length > 0;
  }

  recentFolders(limit: number): string[] {
    const sql = `SELECT folder FROM chats WHERE server = ? AND folder IS NOT NULL
      GROUP BY folder ORDER BY max(active_at) DESC LIMIT ?`;
    return this.database.all(z.object({ folder: z.string() }), sql, this.server, limit).map(({ folder }) => folder);
  }

  save(entry: ChatEntry): void {
    const { id, home, sessionId, folder, title, isNamed, modelId, modeId, activeAt, options, origin } = entry;
    const values = [id, home, sessionId, folder, title, modelId, modeId, activeAt, Number(isNamed)];
    const sql = 'INSERT OR REPLACE INTO chats VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)';
    this.database.run(sql, this.server, ...values, JSON.stringify(options), JSON.stringify(origin));
  }

  /** Removes the chat and all that we kept for it. */
  remove(id: string): void {
    this.database.transaction(() => {
      this.database.run('DELETE FROM chats WHERE server = ? AND id = ?', this.server, id);
      for (const table of CHAT_TABLES) {
        this.database.run(`DELETE FROM ${table} WHERE server = ? AND chat_id = ?`, this.server, id);
      }
    });
  }
}
