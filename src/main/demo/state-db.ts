import { join } from 'node:path';
import Sqlite from 'better-sqlite3';

export interface StoredMessage {
  role: string;
  content: string | null;
  tool_call_id?: string | null;
  tool_calls?: string | null;
  reasoning?: string | null;
  finish_reason?: string | null;
  timestamp?: number;
}

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS sessions (
    id TEXT PRIMARY KEY, source TEXT NOT NULL, model TEXT, model_config TEXT, parent_session_id TEXT,
    started_at REAL NOT NULL, ended_at REAL, end_reason TEXT, title TEXT UNIQUE, cwd TEXT,
    tool_call_count INTEGER DEFAULT 0, api_call_count INTEGER DEFAULT 0, input_tokens INTEGER DEFAULT 0,
    output_tokens INTEGER DEFAULT 0, archived INTEGER NOT NULL DEFAULT 0);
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

let lastTime = 0;

/** In seconds. Hermes's clock is finer than Node's, so no two of its rows share a time. */
const now = (): number => (lastTime = Math.max(Date.now() / 1000, lastTime + 1e-6));

/** A `state.db` with those of Hermes's columns that Petasos reads. */
export class StateDb {
  readonly sqlite: Sqlite.Database;
  readonly #insert: Sqlite.Statement;

  constructor(home: string) {
    this.sqlite = new Sqlite(join(home, 'state.db'), { timeout: 20_000 });
    this.sqlite.pragma('journal_mode = WAL');
    this.sqlite.pragma('synchronous = NORMAL');
    this.sqlite.exec(SCHEMA);
    this.#insert = this.sqlite.prepare(`INSERT INTO messages
      (session_id, role, content, tool_call_id, tool_calls, reasoning, finish_reason, timestamp) VALUES (?, ?, ?, ?, ?, ?, ?, ?)`);
  }

  create(id: string, cwd: string, source = 'acp', startedAt = now()): void {
    const sql = "INSERT INTO sessions (id, source, model, model_config, started_at) VALUES (?, ?, 'scripted', ?, ?)";
    this.sqlite.prepare(sql).run(id, source, JSON.stringify({ cwd, provider: 'custom' }), startedAt);
  }

  createSubagent(id: string, parentId: string): void {
    const sql = `INSERT INTO sessions (id, source, model, model_config, parent_session_id, started_at)
      VALUES (?, 'subagent', 'scripted', ?, ?, ?)`;
    const config = JSON.stringify({ _delegate_from: parentId });
    this.unlessLocked(() => this.sqlite.prepare(sql).run(id, config, parentId, now()));
  }

  endSubagent(id: string): void {
    const sql = "UPDATE sessions SET ended_at = ?, end_reason = 'agent_close' WHERE id = ?";
    this.unlessLocked(() => this.sqlite.prepare(sql).run(now(), id));
  }

  sourceOf(id: string): unknown {
    return this.sqlite.prepare('SELECT source FROM sessions WHERE id = ?').pluck().get(id);
  }

  append(id: string, message: StoredMessage): void {
    const { role, content, tool_call_id, tool_calls, reasoning, finish_reason, timestamp = now() } = message;
    this.#insert.run(id, role, content, tool_call_id, tool_calls, reasoning, finish_reason, timestamp);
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

  /** The same rows under new ids. */
  rewrite(id: string): void {
    this.unlessLocked(() => this.replace(id, this.messages(id)));
  }

  /** Writes in one transaction. Like Hermes, it goes on without the write if another program keeps the lock. */
  unlessLocked(write: () => void): void {
    try {
      this.sqlite.transaction(write).immediate();
    } catch (error) {
      if (!(error instanceof Sqlite.SqliteError && error.code === 'SQLITE_BUSY')) throw error;
      console.error(`Could not write to state.db: ${error.message}`);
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
    this.sqlite.prepare('DELETE FROM messages WHERE session_id = ?').run(id);
    return this.sqlite.prepare('DELETE FROM sessions WHERE id = ?').run(id).changes > 0;
  }
}
