import type Sqlite from 'better-sqlite3';

const FLAG = 'INTEGER NOT NULL DEFAULT 0';

const COLUMNS = {
  sessions: [
    'created_source TEXT',
    'session_key TEXT',
    'chat_id TEXT',
    'title_source TEXT',
    'last_read_at REAL',
    ...['hidden', 'pinned', 'auto_archived'].map((name) => `${name} ${FLAG}`),
  ],
  messages: ['message_uid TEXT', 'display_kind TEXT', 'display_metadata TEXT', 'display_order INTEGER'],
};

/** A copy of a row that is still shown takes that row's place in the order. Any other row goes last. */
const DISPLAY_ORDER = `
  CREATE INDEX idx_messages_display_page ON messages (session_id, display_order, active DESC, id DESC)
    WHERE active = 1 OR compacted = 1;
  CREATE INDEX idx_messages_session_uid ON messages (session_id, message_uid);
  CREATE TRIGGER messages_display_insert AFTER INSERT ON messages BEGIN
    UPDATE messages SET
      message_uid = coalesce(new.message_uid, lower(hex(randomblob(16)))),
      display_order = coalesce((SELECT min(display_order) FROM messages
        WHERE session_id = new.session_id AND message_uid = new.message_uid AND (active OR compacted)), new.id)
    WHERE id = new.id;
  END;`;

const ADMISSIONS = `
  CREATE TABLE IF NOT EXISTS session_admissions (
    seq INTEGER PRIMARY KEY AUTOINCREMENT, admission_id TEXT NOT NULL UNIQUE, request_id TEXT NOT NULL,
    principal_id TEXT NOT NULL, target_session_id TEXT NOT NULL REFERENCES sessions (id) ON DELETE RESTRICT,
    lineage_json TEXT NOT NULL, payload_json TEXT NOT NULL, payload_digest TEXT NOT NULL, intent TEXT NOT NULL,
    status TEXT NOT NULL, outcome TEXT, owner_epoch INTEGER, generation INTEGER);
  CREATE INDEX IF NOT EXISTS session_admissions_pending ON session_admissions (target_session_id, status, seq);`;

export const hasColumn = (sqlite: Sqlite.Database, table: string, column: string): boolean =>
  sqlite.prepare('SELECT 1 FROM pragma_table_info(?) WHERE name = ?').get(table, column) !== undefined;

/** Adds what releases after 0.20 have. As in Hermes, the rows that are there get no `display_order`. */
export function upgrade(sqlite: Sqlite.Database, isGateway: boolean): void {
  const isDone = (): boolean => hasColumn(sqlite, 'messages', 'message_uid');
  const addColumns = sqlite.transaction(() => {
    // Another process may have had the lock first.
    if (isDone()) return;
    for (const [table, columns] of Object.entries(COLUMNS)) {
      for (const column of columns) sqlite.exec(`ALTER TABLE ${table} ADD COLUMN ${column}`);
    }
    sqlite.exec(DISPLAY_ORDER);
  });
  if (!isDone()) addColumns.immediate();
  if (isGateway) sqlite.exec(ADMISSIONS);
}
