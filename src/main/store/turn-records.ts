import { z } from 'zod';
import { type Failure, FailureError, toFailure } from '#shared/failure';
import type { Turn } from '#shared/transcript/model';
import { reduceTurn, type TurnEvent } from '#shared/transcript/reducer';
import { type Database, unreadableValue } from './database';
import { ImageStore } from './images';
import { jsonRow } from './json-row';
import { eventSchema } from './turn-schema';

const rowMark = z.object({
  /** When Hermes stored the turn's first row, by its own clock. Null in records from format 1. */
  at: z.number().nullable(),
  key: z.string(),
});

/** Which stored turn a record is. `opening` is how the stored reply begins, for when Hermes changes the other two. */
const rowLink = rowMark.extend({ opening: z.string() });

/** The last stored turn when a prompt went out, if it has. */
const anchor = z.union([rowMark, z.enum(['start', 'unknown', 'not-sent'])]);

const recordState = z.discriminatedUnion('type', [
  z.object({ type: z.literal('running'), after: anchor }),
  z.object({ type: z.literal('awaiting-rows'), after: anchor }),
  /** Hermes had its chance to store the turn and did not, as with a slash command or a locked database. */
  z.object({ type: z.literal('never-stored'), after: anchor }),
  z.object({ type: z.literal('settled'), link: rowLink }),
]);

export type RowLink = z.infer<typeof rowLink>;
export type Anchor = z.infer<typeof anchor>;
export type RecordState = z.infer<typeof recordState>;

/** A turn as this app saw it happen, and what we know of its rows in Hermes's database. */
export interface TurnRecord {
  turn: Turn;
  /** Orders the records of a chat. */
  position: number;
  state: RecordState;
}

export interface RecordPage {
  /** Oldest first. */
  records: TurnRecord[];
  /** Where the page before this one ends. Null if there is none. */
  earlier: number | null;
  /** Set if a record could not be read. It is left out, and left as it is. */
  failure: Failure | null;
}

const headRow = z.object({ id: z.string(), position: z.number(), json: z.string() });

const eventRow = z.object({ at: z.number().nullable(), json: z.string() });

/** One chat's records. A record is a row with its state, and the list of its events. */
export class TurnRecords {
  readonly #chat: [server: string, chatId: string];
  readonly #images: ImageStore;

  constructor(
    readonly database: Database,
    server: string,
    chatId: string,
  ) {
    this.#chat = [server, chatId];
    this.#images = new ImageStore(database, server, chatId);
  }

  /** The last `count` records before a position. */
  page(before: number, count: number): RecordPage {
    const sql = `SELECT id, position, json FROM turns WHERE server = ? AND chat_id = ? AND position < ?
      ORDER BY position DESC LIMIT ?`;
    const heads = this.database.all(headRow, sql, ...this.#chat, before, count + 1);
    const page: RecordPage = {
      records: [],
      earlier: heads[count] ? (heads[count - 1]?.position ?? null) : null,
      failure: null,
    };
    for (const head of heads.slice(0, count).reverse()) {
      try {
        page.records.push(this.#read(head));
      } catch (error) {
        page.failure = unreadableValue('a turn of this chat', toFailure(error).cause);
      }
    }
    return page;
  }

  saveState({ turn, position, state }: TurnRecord): void {
    const sql = `INSERT INTO turns VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (id)
      DO UPDATE SET position = excluded.position, is_settled = excluded.is_settled, json = excluded.json`;
    this.database.run(sql, turn.id, ...this.#chat, position, Number(state.type === 'settled'), JSON.stringify(state));
  }

  /** Writes the whole turn in place of its events. That costs its length, so it is done a few times for a turn at most. */
  saveWhole(record: TurnRecord): void {
    const { turn } = record;
    this.database.transaction(() => {
      this.saveState(record);
      this.database.run('DELETE FROM turn_events WHERE turn_id = ?', turn.id);
      this.#insert(turn.id, null, this.#images.pack(turn.id, { type: 'whole', turn }));
    });
  }

  append(turnId: string, event: TurnEvent, at: number): void {
    if (event.type === 'tool-printed') this.#removePrinted(turnId, event.id);
    this.#insert(turnId, at, JSON.stringify(event));
  }

  remove(turnId: string): void {
    this.database.run('DELETE FROM turns WHERE id = ?', turnId);
    this.#images.release(turnId);
  }

  /** A call's live output is one row however long it runs. Only the newest events are searched, to bound the work. */
  #removePrinted(turnId: string, callId: string): void {
    const sql = `DELETE FROM turn_events WHERE json ->> 'type' = 'tool-printed' AND json ->> 'id' = ?
      AND position IN (SELECT position FROM turn_events WHERE turn_id = ? ORDER BY position DESC LIMIT 16)`;
    this.database.run(sql, callId, turnId);
  }

  #insert(turnId: string, at: number | null, json: string): void {
    this.database.run('INSERT INTO turn_events (turn_id, at, json) VALUES (?, ?, ?)', turnId, at, json);
  }

  /** A turn that is still running on disk was cut off when the app went away. */
  #read(head: z.infer<typeof headRow>): TurnRecord {
    const state = jsonRow(recordState).parse(head);
    const sql = 'SELECT at, json FROM turn_events WHERE turn_id = ? ORDER BY position';
    const readEvent = this.#images.row(eventSchema);
    let turn: Turn | undefined;
    let at = 0;
    for (const row of this.database.all(eventRow, sql, head.id)) {
      const event = readEvent.parse(row);
      at = row.at ?? (event.type === 'whole' ? event.turn.startedAt : at);
      turn = event.type === 'whole' ? event.turn : turn && reduceTurn(turn, event, at);
    }
    if (!turn) throw new FailureError(unreadableValue('a turn with no events', head.id));
    return {
      turn: turn.outcome.type === 'running' ? reduceTurn(turn, { type: 'ended', outcome: { type: 'cut' } }, at) : turn,
      position: head.position,
      state: state.type === 'running' ? { ...state, type: 'awaiting-rows' } : state,
    };
  }
}
