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
  // Each turn becomes its state and a list of events, of which the first is the turn as it was stored. A row that is
  // not JSON is carried over as it is. Images that are already inside a turn or a draft stay there.
  `
  ALTER TABLE chats ADD COLUMN is_named INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE turns RENAME TO old_turns;

  CREATE TABLE turns (
    id TEXT PRIMARY KEY,
    server TEXT NOT NULL,
    chat_id TEXT NOT NULL,
    position INTEGER NOT NULL,
    is_settled INTEGER NOT NULL,
    json TEXT NOT NULL
  ) STRICT;
  CREATE INDEX turns_by_chat ON turns (server, chat_id, position);
  CREATE INDEX unsettled_turns ON turns (server, chat_id) WHERE NOT is_settled;

  CREATE TABLE turn_events (
    position INTEGER PRIMARY KEY,
    turn_id TEXT NOT NULL REFERENCES turns (id) ON DELETE CASCADE,
    at INTEGER,
    json TEXT NOT NULL
  ) STRICT;
  CREATE INDEX turn_events_by_turn ON turn_events (turn_id);

  CREATE TABLE images (
    hash TEXT PRIMARY KEY,
    url TEXT NOT NULL
  ) STRICT;

  CREATE TABLE image_uses (
    server TEXT NOT NULL,
    chat_id TEXT NOT NULL,
    owner TEXT NOT NULL,
    hash TEXT NOT NULL,
    PRIMARY KEY (server, chat_id, owner, hash)
  ) STRICT;
  CREATE INDEX image_uses_by_hash ON image_uses (hash);
  CREATE TRIGGER drop_unused_image AFTER DELETE ON image_uses BEGIN
    DELETE FROM images WHERE hash = old.hash AND NOT EXISTS (SELECT 1 FROM image_uses WHERE hash = old.hash);
  END;

  INSERT INTO turns
  SELECT id, server, chat_id,
    row_number() OVER (PARTITION BY server, chat_id ORDER BY iif(json_valid(json), json ->> 'order', 0), position),
    turn_key IS NOT NULL,
    CASE
      WHEN NOT json_valid(json) THEN json
      WHEN turn_key IS NOT NULL THEN json_object(
        'type', 'settled',
        'link', json_object('at', NULL, 'key', turn_key, 'opening', json ->> '$.match.opening'))
      ELSE json_object(
        'type', iif(json ->> 'unstored', 'never-stored', 'awaiting-rows'),
        'after', json(CASE coalesce(json ->> 'after', '?')
          WHEN '?' THEN '"unknown"'
          WHEN '' THEN '"start"'
          ELSE json_object('at', NULL, 'key', json ->> 'after') END))
    END
  FROM old_turns;

  INSERT INTO turn_events (turn_id, json)
  SELECT id, iif(json_valid(json), json_object('type', 'whole', 'turn', json -> 'turn'), json) FROM old_turns;

  INSERT INTO turn_events (turn_id, json)
  SELECT turn_id, json_object('type', type, 'text', text) FROM streamed_words
  WHERE turn_id IN (SELECT id FROM turns) ORDER BY position;

  DROP TABLE streamed_words;
  DROP TABLE old_turns;
  `,
  `
  ALTER TABLE chats ADD COLUMN options TEXT NOT NULL DEFAULT '{}';
  ALTER TABLE chats ADD COLUMN origin TEXT NOT NULL DEFAULT 'null';
  CREATE INDEX chats_by_origin ON chats (server, origin ->> 'sessionId') WHERE origin != 'null';
  `,
  // Format 1 saved all ten settings whenever one changed, and cards were its default. They were a choice only if no
  // other setting accounts for the save, or if a later format saved them without the rest.
  `
  UPDATE kept_values SET json = json_remove(json, '$.toolCalls')
  WHERE name = 'settings' AND CASE WHEN json_valid(json) THEN
    json ->> 'toolCalls' = 'card' AND (
      WITH others AS (SELECT key, value FROM json_each('{
        "hermesCommand": "", "loadToolResults": false, "sendKey": "enter", "theme": "system", "reasoning": "disclosure",
        "fontSize": 100, "notifyWhenDone": true, "readReplies": false, "closeToTray": false}'))
      SELECT min(kept_values.json ->> key IS NOT NULL) AND max(kept_values.json ->> key IS NOT value) FROM others)
  END;
  `,
  `
  CREATE TABLE change_sets (
    position INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    server TEXT NOT NULL,
    chat_id TEXT NOT NULL,
    json TEXT NOT NULL
  ) STRICT;
  CREATE INDEX change_sets_by_chat ON change_sets (server, chat_id);

  CREATE TABLE undos (
    position INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    server TEXT NOT NULL,
    chat_id TEXT NOT NULL,
    json TEXT NOT NULL,
    is_finished INTEGER AS (iif(json_valid(json), json ->> 'isFinished', 1)) STORED
  ) STRICT;
  CREATE INDEX undos_by_chat ON undos (server, chat_id);
  CREATE INDEX unfinished_undos ON undos (server) WHERE NOT is_finished;
  `,
  `
  CREATE TABLE filing (
    server TEXT NOT NULL,
    chat_id TEXT NOT NULL,
    shelf TEXT,
    archived_up_to INTEGER,
    read_up_to INTEGER,
    PRIMARY KEY (server, chat_id)
  ) STRICT, WITHOUT ROWID;
  `,
  // A row that names a journal stands for the events in that file.
  `
  ALTER TABLE turn_events ADD COLUMN journal TEXT;
  CREATE INDEX journals ON turn_events (journal) WHERE journal IS NOT NULL;
  `,
];
