import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { type Failure, FailureError, toFailure } from '#shared/failure';
import type { Turn } from '#shared/transcript/model';
import { reduceTurn, type TurnEvent } from '#shared/transcript/reducer';
import { type Database, unreadableValue } from './database';
import { ImageStore } from './images';
import { jsonRow } from './json-row';
import { eventSchema, type StoredEvent } from './turn-schema';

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

const journalRow = z.object({ journal: z.string().nullable() });

const stateRow = jsonRow(recordState);

const eventRow = journalRow.extend({ at: z.number().nullable(), json: z.string() });

const journalItem = z.tuple([z.number(), eventSchema]);

/**
 * One chat's records. A record is a row with its state, and the list of its events. A row of that list is one event,
 * or names a journal and stands for all the events in it:
 *
 *     just sent     whole, journal
 *     just ended    whole, journal, text, ended
 *     settled       whole
 */
export class TurnRecords {
  readonly #chat: [server: string, chatId: string];
  readonly #images: ImageStore;
  /** Made once, since zod compiles each new schema. */
  readonly #storedEvent: z.ZodType<StoredEvent>;

  constructor(
    readonly database: Database,
    server: string,
    chatId: string,
  ) {
    this.#chat = [server, chatId];
    this.#images = new ImageStore(database, server, chatId);
    this.#storedEvent = this.#images.row(eventSchema);
  }

  /**
   * The last `count` records before a position, and any more that share the first one's. A turn takes the position of
   * the one before it if that could not be read at the time.
   */
  page(before: number, count: number): RecordPage {
    const sql = `SELECT id, position, json FROM turns WHERE server = ? AND chat_id = ? AND position < ?
      ORDER BY position DESC, rowid DESC LIMIT ?`;
    const heads = this.database.all(headRow, sql, ...this.#chat, before, count + 1);
    if (heads[count] && heads[count].position === heads[count - 1]?.position) return this.page(before, count + 1);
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

  /** The turn's next events can then go to `appendToJournal`, until `append` or `saveWhole` is called for it. */
  beginJournal(turnId: string): void {
    this.database.run("INSERT INTO turn_events (turn_id, json, journal) VALUES (?, 'null', ?)", turnId, randomUUID());
  }

  /** Saves all the events or none. False if the turn's list does not end with a journal. */
  appendToJournal(turnId: string, events: { event: TurnEvent; at: number }[]): boolean {
    const journal = this.#lastJournal(turnId);
    if (!journal) return false;
    const entry = events.map(({ at, event }) => [at, event]);
    this.database.appendToJournal(journal, entry);
    return true;
  }

  /** Call it before storing what follows the journal, or a power cut could keep that and leave a hole before it. */
  syncJournal(turnId: string): void {
    const journal = this.#lastJournal(turnId);
    if (journal) this.database.syncJournal(journal);
  }

  hasJournal(turnId: string): boolean {
    const sql = 'SELECT journal FROM turn_events WHERE turn_id = ? AND journal IS NOT NULL LIMIT 1';
    return this.database.all(journalRow, sql, turnId).length > 0;
  }

  remove(turnId: string): void {
    this.database.run('DELETE FROM turns WHERE id = ?', turnId);
    this.#images.release(turnId);
  }

  /** The journal that the turn's list ends with, if it does. */
  #lastJournal(turnId: string): string | null {
    const sql = 'SELECT journal FROM turn_events WHERE turn_id = ? ORDER BY position DESC LIMIT 1';
    return this.database.all(journalRow, sql, turnId)[0]?.journal ?? null;
  }

  /** Among the rows, a call's live output is one however long it runs. Only the newest events are searched, to bound the work. */
  #removePrinted(turnId: string, callId: string): void {
    const sql = `DELETE FROM turn_events WHERE json ->> 'type' = 'tool-printed' AND json ->> 'id' = ?
      AND position IN (SELECT position FROM turn_events WHERE turn_id = ? ORDER BY position DESC LIMIT 16)`;
    this.database.run(sql, callId, turnId);
  }

  #insert(turnId: string, at: number | null, json: string): void {
    this.database.run('INSERT INTO turn_events (turn_id, at, json) VALUES (?, ?, ?)', turnId, at, json);
  }

  #eventsOf(turnId: string): [at: number | null, event: StoredEvent][] {
    const sql = 'SELECT at, json, journal FROM turn_events WHERE turn_id = ? ORDER BY position';
    return this.database
      .all(eventRow, sql, turnId)
      .flatMap((row): [number | null, StoredEvent][] =>
        row.journal ? this.database.readJournal(journalItem, row.journal) : [[row.at, this.#storedEvent.parse(row)]],
      );
  }

  /** A turn that is still running on disk was cut off when the app went away. */
  #read(head: z.infer<typeof headRow>): TurnRecord {
    const state = stateRow.parse(head);
    let turn: Turn | undefined;
    let at = 0;
    for (const [time, event] of this.#eventsOf(head.id)) {
      at = time ?? (event.type === 'whole' ? event.turn.startedAt : at);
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
