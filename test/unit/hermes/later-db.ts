import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import type { History } from '#main/hermes/history/history';
import type { Turn } from '#shared/transcript/model';
import { signal, test as base } from '../../support/unit';

const SCHEMA = `
  CREATE TABLE sessions (
    id TEXT PRIMARY KEY, source TEXT NOT NULL, created_source TEXT, session_key TEXT, chat_id TEXT, model TEXT,
    model_config TEXT, parent_session_id TEXT, started_at REAL NOT NULL, ended_at REAL, end_reason TEXT, cwd TEXT,
    title TEXT, rewind_count INTEGER DEFAULT 0, archived INTEGER DEFAULT 0, pinned INTEGER DEFAULT 0,
    hidden INTEGER DEFAULT 0);
  CREATE TABLE messages (
    id INTEGER PRIMARY KEY AUTOINCREMENT, session_id TEXT NOT NULL, role TEXT NOT NULL, content TEXT,
    tool_call_id TEXT, tool_calls TEXT, timestamp REAL NOT NULL, finish_reason TEXT, reasoning TEXT,
    _compressed_summary INTEGER DEFAULT 0, active INTEGER DEFAULT 1, compacted INTEGER DEFAULT 0, display_kind TEXT,
    display_metadata TEXT, display_order INTEGER, message_uid TEXT);
  CREATE INDEX by_parent ON sessions (parent_session_id);
  CREATE INDEX by_time ON messages (session_id, timestamp);
  CREATE INDEX by_id ON messages (session_id, id);
  CREATE INDEX by_state ON messages (session_id, active, timestamp);
  CREATE INDEX by_order ON messages (session_id, display_order, active, id) WHERE active = 1 OR compacted = 1;`;

const LEDGER = `
  CREATE TABLE session_admissions (
    seq INTEGER PRIMARY KEY AUTOINCREMENT, admission_id TEXT, target_session_id TEXT, payload_json TEXT, status TEXT,
    outcome TEXT);
  CREATE INDEX by_target ON session_admissions (target_session_id, status, seq);`;

type Values = Record<string, string | number | null>;

export const user = (content: string, more: Values = {}): Values => ({ role: 'user', content, ...more });
export const reply = (content: string, more: Values = {}): Values => ({ role: 'assistant', content, ...more });

/** A call of `terminal`, and its result. */
export const step = (id: string, output = 'ok'): Values[] => [
  reply('', { tool_calls: JSON.stringify([{ id, function: { name: 'terminal', arguments: '{"command":"ls"}' } }]) }),
  { role: 'tool', content: output, tool_call_id: id },
];

/** A `state.db` of the releases after 0.20, and what they do to it. */
export class LaterDb {
  readonly sqlite: Sqlite.Database;
  #clock = 1000.0004;

  constructor(home: string) {
    this.sqlite = new Sqlite(join(home, 'state.db'));
    this.sqlite.pragma('synchronous = OFF');
    this.sqlite.exec(SCHEMA);
  }

  insert(table: string, values: Values) {
    const names = Object.keys(values);
    const sql = `INSERT INTO ${table} (${names.join()}) VALUES (${names.map((name) => `@${name}`).join()})`;
    return Number(this.sqlite.prepare(sql).run(values).lastInsertRowid);
  }

  addLedger() {
    this.sqlite.exec(LEDGER);
  }

  chat(id: string, rows: (string | Values)[], session: Values = {}) {
    this.insert('sessions', { id, source: 'acp', started_at: this.#clock++, ...session });
    return this.add(id, ...rows);
  }

  /** Gives the ids. Plain strings alternate between the user and Hermes. A copy takes a shown original's order. */
  add(session: string, ...rows: (string | Values)[]) {
    return rows.map((row, index) => {
      const timestamp = this.#clock++;
      const values = typeof row === 'string' ? (index % 2 ? reply : user)(row) : row;
      const id = this.insert('messages', { timestamp, message_uid: `u${timestamp}`, ...values, session_id: session });
      this.sqlite.exec(`UPDATE messages AS m SET display_order = (SELECT min(id) FROM messages
        WHERE session_id = m.session_id AND timestamp = m.timestamp AND (active OR compacted)) WHERE id = ${id}`);
      return id;
    });
  }

  live(session: string) {
    const columns =
      'role, content, tool_calls, tool_call_id, timestamp, display_kind, message_uid, _compressed_summary';
    const sql = `SELECT ${columns} FROM messages WHERE session_id = ? AND active ORDER BY id`;
    return this.sqlite.prepare<[string], Values>(sql).all(session);
  }

  /** Keeps the first `head` rows, and the last `tail`, whose originals then look rewound. */
  compact(session: string, head: number, tail: number, summary = reply('Earlier.', { _compressed_summary: 1 })) {
    const rows = this.live(session);
    const kept = rows.slice(rows.length - tail);
    this.sqlite
      .prepare('UPDATE messages SET active = 0, compacted = timestamp < ? WHERE session_id = ? AND active')
      .run(kept[0]?.timestamp ?? Infinity, session);
    return this.add(session, ...rows.slice(0, head), summary, ...kept);
  }

  /** Takes out the last live prompt with these words, and all after it. */
  rewind(session: string, prompt: string) {
    this.sqlite
      .prepare(
        `UPDATE messages SET active = 0 WHERE session_id = @session
          AND id >= (SELECT max(id) FROM messages WHERE session_id = @session AND active AND content = @prompt)`,
      )
      .run({ session, prompt });
    this.sqlite.prepare('UPDATE sessions SET rewind_count = rewind_count + 1 WHERE id = ?').run(session);
  }

  /** Ends a session, and goes on in a child that has its route. */
  reset(parent: string, child: string, rows: (string | Values)[], session: Values = {}) {
    const sql = `UPDATE sessions SET end_reason = 'session_reset', ended_at = ? WHERE id = ?
      RETURNING source, session_key, chat_id`;
    const route = this.sqlite.prepare<[number, string], Values>(sql).get(this.#clock++, parent);
    const model_config = JSON.stringify({ _reset_from: parent });
    return this.chat(child, rows, { ...route, parent_session_id: parent, model_config, ...session });
  }
}

export const test = base.extend<{ db: LaterDb; history: History }>({
  db: async ({ world }, use) => {
    const db = new LaterDb(world.hermesHome);
    await use(db);
    db.sqlite.close();
  },
  history: async ({ hermes }, use) => use(await hermes.history()),
});

export async function turnsOf(history: History, sessionId: string): Promise<Turn[]> {
  return (await history.pages(sessionId).latest(1000, signal)).turns.map(({ turn }) => turn);
}

/** Each turn as `prompt → parts`. */
export function lines(turns: Turn[]): string[] {
  return turns.map(({ prompt, parts, outcome }) =>
    [
      prompt?.text ?? '(none)',
      '→',
      ...parts.map((part) =>
        part.type === 'text' ? part.text : `(${part.type}: ${part.type === 'tool' ? part.id : part.text})`,
      ),
      ...(outcome.type === 'done' ? [] : [`[${outcome.type}]`]),
    ].join(' '),
  );
}

export async function listed(history: History, automated = false): Promise<string[]> {
  return (await history.list({ limit: 50, automated }, signal)).chats.map(({ sessionId }) => sessionId);
}

export async function found(history: History, query: string): Promise<string[]> {
  return (await history.search(query, signal)).map(({ chat }) => chat.sessionId);
}
