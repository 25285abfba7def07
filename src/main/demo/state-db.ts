import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { habitsOf } from './habits.ts';
import { hasColumn, upgrade } from './later-schema.ts';

export interface StoredMessage {
  role: string;
  content: string | null;
  tool_call_id?: string | null;
  tool_calls?: string | null;
  reasoning?: string | null;
  finish_reason?: string | null;
  timestamp?: number;
  /** These two are stored only in the later schema. */
  display_kind?: string | null;
  message_uid?: string | null;
}

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS sessions (
    id TEXT PRIMARY KEY, source TEXT NOT NULL, model TEXT, model_config TEXT, parent_session_id TEXT,
    started_at REAL NOT NULL, ended_at REAL, end_reason TEXT, title TEXT UNIQUE, cwd TEXT,
    tool_call_count INTEGER DEFAULT 0, api_call_count INTEGER DEFAULT 0, input_tokens INTEGER DEFAULT 0,
    output_tokens INTEGER DEFAULT 0, archived INTEGER NOT NULL DEFAULT 0, rewind_count INTEGER NOT NULL DEFAULT 0);
  CREATE TABLE IF NOT EXISTS messages (
    id INTEGER PRIMARY KEY AUTOINCREMENT, session_id TEXT NOT NULL, role TEXT NOT NULL, content TEXT,
    tool_call_id TEXT, tool_calls TEXT, timestamp REAL NOT NULL, finish_reason TEXT, reasoning TEXT,
    active INTEGER NOT NULL DEFAULT 1, compacted INTEGER NOT NULL DEFAULT 0);
  CREATE INDEX IF NOT EXISTS idx_sessions_parent ON sessions (parent_session_id);
  CREATE INDEX IF NOT EXISTS idx_sessions_started ON sessions (started_at DESC);
  CREATE INDEX IF NOT EXISTS idx_messages_session ON messages (session_id, timestamp);
  CREATE INDEX IF NOT EXISTS idx_messages_session_active ON messages (session_id, active, timestamp);
  CREATE VIRTUAL TABLE IF NOT EXISTS messages_fts USING fts5 (content);
  CREATE TRIGGER IF NOT EXISTS messages_fts_insert AFTER INSERT ON messages BEGIN
    INSERT INTO messages_fts (rowid, content) VALUES (new.id, concat_ws(' ', new.content, new.tool_calls));
  END;
  CREATE TRIGGER IF NOT EXISTS messages_fts_delete AFTER DELETE ON messages BEGIN
    DELETE FROM messages_fts WHERE rowid = old.id;
  END;`;

const MESSAGE_COLUMNS = ['role', 'content', 'tool_call_id', 'tool_calls', 'reasoning', 'finish_reason'] as const;

let lastTime = 0;

/** In seconds. Hermes's clock is finer than Node's, so no two of its rows share a time. */
const now = (): number => (lastTime = Math.max(Date.now() / 1000, lastTime + 1e-6));

/** A `state.db` with those of Hermes's columns that Petasos reads. */
export class StateDb {
  readonly sqlite: Sqlite.Database;
  readonly #isLater: boolean;
  readonly #columns: readonly (keyof StoredMessage)[];
  readonly #insert: Sqlite.Statement;

  constructor(home: string, { isLater, isGateway } = habitsOf()) {
    this.sqlite = new Sqlite(join(home, 'state.db'), { timeout: 20_000 });
    this.sqlite.pragma('journal_mode = WAL');
    this.sqlite.pragma('synchronous = NORMAL');
    this.sqlite.exec(SCHEMA);
    // The demo's file may be older than this column.
    if (!hasColumn(this.sqlite, 'sessions', 'rewind_count'))
      this.sqlite.exec('ALTER TABLE sessions ADD COLUMN rewind_count INTEGER NOT NULL DEFAULT 0');
    if (isLater) upgrade(this.sqlite, isGateway);
    this.#isLater = isLater;
    this.#columns = isLater ? [...MESSAGE_COLUMNS, 'display_kind', 'message_uid'] : MESSAGE_COLUMNS;
    this.#insert = this.sqlite.prepare(`INSERT INTO messages (session_id, timestamp, ${this.#columns.join()})
      VALUES (?, ?${', ?'.repeat(this.#columns.length)})`);
  }

  create(id: string, cwd: string, source = 'acp', startedAt = now()): void {
    const sql = "INSERT INTO sessions (id, source, model, model_config, started_at) VALUES (?, ?, 'scripted', ?, ?)";
    this.sqlite.prepare(sql).run(id, source, JSON.stringify({ cwd, provider: 'custom' }), startedAt);
    if (this.#isLater) this.set(id, { cwd, created_source: source });
  }

  /** Sets columns of a session's row. */
  set(id: string, values: Record<string, string | number | null>): void {
    const columns = Object.keys(values).map((column) => `${column} = ?`);
    this.sqlite.prepare(`UPDATE sessions SET ${columns.join()} WHERE id = ?`).run(...Object.values(values), id);
  }

  end(id: string, reason: string): void {
    this.unlessLocked(() => this.set(id, { ended_at: now(), end_reason: reason }));
  }

  /** Undoes the end that a later release gives a session when its client leaves. */
  reopen(id: string): void {
    const sql = "UPDATE sessions SET ended_at = NULL, end_reason = NULL WHERE id = ? AND end_reason = 'acp_disconnect'";
    this.unlessLocked(() => this.sqlite.prepare(sql).run(id));
  }

  createSubagent(id: string, parentId: string): void {
    const sql = `INSERT INTO sessions (id, source, model, model_config, parent_session_id, started_at)
      VALUES (?, 'subagent', 'scripted', ?, ?, ?)`;
    const config = JSON.stringify({ _delegate_from: parentId });
    this.unlessLocked(() => this.sqlite.prepare(sql).run(id, config, parentId, now()));
  }

  sourceOf(id: string): unknown {
    return this.sqlite.prepare('SELECT source FROM sessions WHERE id = ?').pluck().get(id);
  }

  folderOf(id: string): string | null | undefined {
    const sql = "SELECT model_config ->> '$.cwd' FROM sessions WHERE id = ? AND json_valid(model_config)";
    return this.sqlite.prepare<[string], string | null>(sql).pluck().get(id);
  }

  append(id: string, message: StoredMessage): void {
    this.#insert.run(id, message.timestamp ?? now(), ...this.#columns.map((column) => message[column]));
  }

  messages(id: string): StoredMessage[] {
    return this.sqlite
      .prepare<[string], StoredMessage>('SELECT * FROM messages WHERE session_id = ? AND active ORDER BY id')
      .all(id);
  }

  /** Every message gets a new id, and one without a timestamp the present time. */
  replace(id: string, messages: StoredMessage[]): void {
    this.sqlite.prepare('DELETE FROM messages WHERE session_id = ? AND active').run(id);
    for (const message of messages) this.append(id, message);
  }

  /**
   * Compacts in place, as later releases do. `compacted` is the stored rows with a summary for their middle, and is
   * inserted whole. The old rows stay as compacted ones, except for the tail, which looks rewound.
   */
  archive(id: string, compacted: StoredMessage[], tailRows: number): void {
    const tail = 'SELECT id FROM messages WHERE session_id = :id AND active ORDER BY id DESC LIMIT :tailRows';
    const sql = `UPDATE messages SET active = 0, compacted = id NOT IN (${tail}) WHERE session_id = :id AND active`;
    this.sqlite.prepare(sql).run({ id, tailRows });
    for (const message of compacted) this.append(id, message);
  }

  /** The same rows under new ids. */
  rewrite(id: string): void {
    this.unlessLocked(() => this.replace(id, this.messages(id)));
  }

  /** Writes in one transaction. Like Hermes, it goes on without the write if another program keeps the lock: false. */
  unlessLocked(write: () => void): boolean {
    try {
      this.sqlite.transaction(write).immediate();
      return true;
    } catch (error) {
      if (!(error instanceof Sqlite.SqliteError && error.code === 'SQLITE_BUSY')) throw error;
      console.error(`Could not write to state.db: ${error.message}`);
      return false;
    }
  }

  countModelCall(id: string, toolCalls: number): void {
    const sql = `UPDATE sessions SET api_call_count = api_call_count + 1, input_tokens = input_tokens + 1000,
      output_tokens = output_tokens + 50, tool_call_count = tool_call_count + ? WHERE id = ?`;
    this.unlessLocked(() => this.sqlite.prepare(sql).run(toolCalls, id));
  }

  modelOf(id: string): string {
    const sql = 'SELECT model FROM sessions WHERE id = ?';
    return this.sqlite.prepare<[string], string | null>(sql).pluck().get(id) ?? 'scripted';
  }

  setModel(id: string, model: string): void {
    this.unlessLocked(() => this.sqlite.prepare('UPDATE sessions SET model = ? WHERE id = ?').run(model, id));
  }

  /** Titles are unique, so one that is taken gets a number. Null if the session has a title. */
  titleIfUntitled(id: string, wanted: string): string | null {
    const taken = this.sqlite.prepare('SELECT 1 FROM sessions WHERE title = ?');
    let title = wanted;
    for (let number = 2; taken.get(title); number++) title = `${wanted} #${number}`;
    const sql = 'UPDATE sessions SET title = ? WHERE id = ? AND title IS NULL';
    return this.sqlite.prepare(sql).run(title, id).changes > 0 ? title : null;
  }

  rename(id: string, title: string): boolean {
    return this.sqlite.prepare('UPDATE sessions SET title = ? WHERE id = ?').run(title, id).changes > 0;
  }

  remove(id: string): boolean {
    if (hasColumn(this.sqlite, 'session_admissions', 'seq'))
      this.sqlite.prepare('DELETE FROM session_admissions WHERE target_session_id = ?').run(id);
    this.sqlite.prepare('DELETE FROM messages WHERE session_id = ?').run(id);
    return this.sqlite.prepare('DELETE FROM sessions WHERE id = ?').run(id).changes > 0;
  }
}
