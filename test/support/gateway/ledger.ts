// `session_admissions`: each prompt that a gateway has accepted, and what became of it.
import { createHash, randomUUID } from 'node:crypto';
import type Sqlite from 'better-sqlite3';

export type Status = 'queued' | 'started' | 'unknown';

/** `cancelled` is for a prompt that never started, and `interrupted` for one that did. */
export type Outcome = 'completed' | 'interrupted' | 'cancelled' | 'failed';

export interface Admission {
  id: string;
  text: string;
  displayKind: string | null;
}

export const hexId = () => randomUUID().replaceAll('-', '');

/** What the daemon before this one had started is never run again. */
export function markLostTurns(sqlite: Sqlite.Database) {
  sqlite.exec("UPDATE session_admissions SET status = 'unknown' WHERE status = 'started'");
}

/** The admissions of one chat. They stay under its first id, whichever session has its rows. */
export class Ledger {
  readonly #sqlite: Sqlite.Database;
  readonly #chatId: string;

  constructor(sqlite: Sqlite.Database, chatId: string) {
    this.#sqlite = sqlite;
    this.#chatId = chatId;
  }

  admit(text: string, displayKind?: string) {
    const id = hexId();
    const payload = JSON.stringify({
      text,
      ...(displayKind && { local_automation_v1: { display_kind: displayKind } }),
    });
    const digest = createHash('sha256').update(payload).digest('hex');
    const sql = `INSERT INTO session_admissions (admission_id, request_id, principal_id, target_session_id, lineage_json,
      payload_json, payload_digest, intent, status, owner_epoch) VALUES (?, ?, 'local', ?, ?, ?, ?, 'queue', 'queued', 1)`;
    this.#sqlite.prepare(sql).run(id, hexId(), this.#chatId, JSON.stringify([this.#chatId]), payload, digest);
    return id;
  }

  /** Oldest first. */
  with(status: Status) {
    const sql = `SELECT admission_id AS id, payload_json ->> 'text' AS text,
      payload_json ->> '$.local_automation_v1.display_kind' AS displayKind
      FROM session_admissions WHERE target_session_id = ? AND status = ? ORDER BY seq`;
    return this.#sqlite.prepare<[string, Status], Admission>(sql).all(this.#chatId, status);
  }

  start(id: string) {
    const sql = "UPDATE session_admissions SET status = 'started', generation = seq WHERE admission_id = ?";
    this.#sqlite.prepare(sql).run(id);
  }

  settle(id: string, outcome: Outcome) {
    const sql = "UPDATE session_admissions SET status = 'terminal', outcome = ? WHERE admission_id = ?";
    this.#sqlite.prepare(sql).run(outcome, id);
  }
}
