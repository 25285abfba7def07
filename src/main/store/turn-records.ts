import { z } from 'zod';
import type { Turn } from '#shared/transcript/model';
import { reduceTurn } from '#shared/transcript/reducer';
import type { Database } from './database';
import { jsonRow } from './json-row';
import { turnSchema } from './turn-schema';

/** A turn as this app saw it happen, and what we know of its place in Hermes's database. */
export interface TurnRecord {
  turn: Turn;
  /** Orders the records of a chat. */
  order: number;
  /** The key of the last stored turn when this one began: empty if there was none, null if that could not be read. */
  after: string | null;
  /** The stored turn that this one became. `opening` is how its reply began, since a key can come to name another. */
  match: { key: string; opening: string } | null;
  /** Hermes had its chance to store it and did not, so no stored turn may be taken for it any more. */
  unstored: boolean;
}

export interface StreamedWords {
  type: 'text' | 'reasoning';
  text: string;
}

const recordRow = jsonRow(
  z.object({
    turn: turnSchema,
    order: z.number(),
    after: z.string().nullable(),
    match: z.object({ key: z.string(), opening: z.string() }).nullable(),
    unstored: z.boolean(),
  }),
);

const wordsRow = z.object({ type: z.enum(['text', 'reasoning']), text: z.string() });

export class TurnRecords {
  readonly #chat: [server: string, chatId: string];

  constructor(
    private readonly database: Database,
    server: string,
    chatId: string,
  ) {
    this.#chat = [server, chatId];
  }

  unmatched(): TurnRecord[] {
    return this.#read('turn_key IS NULL');
  }

  matching(keys: string[]): TurnRecord[] {
    return this.#read('turn_key IN (SELECT value FROM json_each(?))', JSON.stringify(keys));
  }

  save(record: TurnRecord): void {
    const sql = `INSERT INTO turns (id, server, chat_id, turn_key, json) VALUES (?, ?, ?, ?, ?)
      ON CONFLICT (id) DO UPDATE SET turn_key = excluded.turn_key, json = excluded.json`;
    this.database.transaction(() => {
      this.database.run(sql, record.turn.id, ...this.#chat, record.match?.key ?? null, JSON.stringify(record));
      this.database.run('DELETE FROM streamed_words WHERE turn_id = ?', record.turn.id);
    });
  }

  /** Adds to a saved, running turn at a cost that does not grow with its length. */
  append(turnId: string, { type, text }: StreamedWords): void {
    this.database.run('INSERT INTO streamed_words (turn_id, type, text) VALUES (?, ?, ?)', turnId, type, text);
  }

  remove(turnId: string): void {
    this.database.run('DELETE FROM turns WHERE id = ?', turnId);
  }

  #read(condition: string, ...values: string[]): TurnRecord[] {
    const sql = `SELECT json FROM turns WHERE server = ? AND chat_id = ? AND ${condition}`;
    return this.database
      .all(recordRow, sql, ...this.#chat, ...values)
      .map((record) => (record.turn.outcome.type === 'running' ? { ...record, turn: this.#cut(record.turn) } : record));
  }

  /** A turn that is still running on disk was cut off when the app went away. */
  #cut(turn: Turn): Turn {
    const sql = 'SELECT type, text FROM streamed_words WHERE turn_id = ? ORDER BY position';
    const whole = this.database
      .all(wordsRow, sql, turn.id)
      .reduce((sofar, words) => reduceTurn(sofar, words, turn.startedAt), turn);
    return reduceTurn(whole, { type: 'ended', outcome: { type: 'cut' } }, turn.startedAt);
  }
}
