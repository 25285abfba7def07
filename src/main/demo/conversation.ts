import { compact } from './compaction.ts';
import type { Habits } from './habits.ts';
import { repair } from './repair.ts';
import type { StateDb, StoredMessage } from './state-db.ts';

/**
 * The messages that a process holds for the model, and the two ways in which they reach state.db: a turn appends its
 * own, and `save` replaces all. Nothing is read back after the load, so memory and rows can drift apart.
 */
export class Conversation {
  /** Only those that were loaded have a timestamp, so `save` gives the others a new one. */
  messages: StoredMessage[];
  /** Set by an agent's first turn. From then on Hermes trusts the appended rows, and `save` does nothing. */
  hasAppended = false;
  /** Writes the session's own row, which later releases put off until there is a message. */
  beforeWrite = (): void => undefined;
  readonly id: string;
  #unwritten: StoredMessage[] = [];
  readonly #db: StateDb;

  constructor(id: string, db: StateDb) {
    this.id = id;
    this.#db = db;
    this.messages = db.messages(id);
  }

  /** What an earlier turn could not write is never tried again. */
  beginTurn(): void {
    this.#unwritten = [];
    this.hasAppended = true;
  }

  add(message: StoredMessage): void {
    this.messages.push(message);
    this.#unwritten.push(message);
  }

  /** Appends what the turn has added, unless state.db is locked. */
  flush(): void {
    this.#db.unlessLocked(() => {
      this.beforeWrite();
      for (const message of this.#unwritten) this.#db.append(this.id, message);
      this.#unwritten = [];
    });
  }

  repair(): void {
    this.messages = repair(this.messages);
  }

  /** Says whether there was enough to compact. */
  compactInPlace(habits: Habits): boolean {
    const stored = this.#db.messages(this.id);
    const compacted = compact(stored, true, habits);
    if (!compacted) return false;
    const summary = compacted.findIndex((message) => !stored.includes(message));
    // A summary has a timestamp only if it shares a row with the tail.
    const tailRows = compacted.slice(summary).filter(({ timestamp }) => timestamp !== undefined).length;
    this.#db.unlessLocked(() => this.#db.archive(this.id, compacted, tailRows));
    this.messages = compacted;
    return true;
  }

  save(): void {
    if (!this.hasAppended) this.#db.unlessLocked(() => this.#db.replace(this.id, this.messages));
  }
}
