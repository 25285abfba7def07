/**
 * Step n takes the file from version n to n + 1; SQLite's `user_version` says where a file stands.
 * A released step never changes: add another.
 */
export const MIGRATIONS: readonly string[] = [
  `
  CREATE TABLE kept_values (
    name TEXT PRIMARY KEY,
    json TEXT NOT NULL
  ) STRICT;

  CREATE TABLE chats (
    server TEXT NOT NULL,
    id TEXT NOT NULL,
    home TEXT,
    session_id TEXT,
    folder TEXT,
    title TEXT,
    model_id TEXT,
    mode_id TEXT,
    active_at INTEGER NOT NULL,
    PRIMARY KEY (server, id)
  ) STRICT;
  CREATE INDEX chats_by_session ON chats (server, session_id);
  CREATE INDEX chats_by_activity ON chats (server, active_at);

  CREATE TABLE drafts (
    server TEXT NOT NULL,
    chat_id TEXT NOT NULL,
    part TEXT NOT NULL,
    json TEXT NOT NULL,
    touched_at INTEGER NOT NULL,
    PRIMARY KEY (server, chat_id, part)
  ) STRICT;

  CREATE TABLE outbox (
    server TEXT NOT NULL,
    chat_id TEXT NOT NULL,
    position INTEGER NOT NULL,
    json TEXT NOT NULL,
    PRIMARY KEY (server, chat_id, position)
  ) STRICT;

  CREATE TABLE turns (
    position INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    server TEXT NOT NULL,
    chat_id TEXT NOT NULL,
    turn_key TEXT,
    json TEXT NOT NULL
  ) STRICT;
  CREATE INDEX turns_by_key ON turns (server, chat_id, turn_key);

  CREATE TABLE cache (
    server TEXT NOT NULL,
    name TEXT NOT NULL,
    saved_at INTEGER NOT NULL,
    bytes INTEGER NOT NULL,
    json TEXT NOT NULL,
    PRIMARY KEY (server, name)
  ) STRICT;

  CREATE TABLE streamed_words (
    position INTEGER PRIMARY KEY,
    turn_id TEXT NOT NULL REFERENCES turns (id) ON DELETE CASCADE,
    type TEXT NOT NULL,
    text TEXT NOT NULL
  ) STRICT;
  CREATE INDEX streamed_words_by_turn ON streamed_words (turn_id);
  `,
];
