import { isDeepStrictEqual } from 'node:util';
import type { RecordState, TurnRecord, TurnRecords } from '#main/store/turn-records';
import type { Failure } from '#shared/failure';
import { Listeners } from '#shared/listeners';
import type { Part, Turn } from '#shared/transcript/model';
import { reduceTurn, type TurnEvent } from '#shared/transcript/reducer';

type Write =
  | { type: 'whole' | 'state'; record: TurnRecord }
  | { type: 'event'; turnId: string; event: TurnEvent; at: number }
  | { type: 'remove'; turnId: string };

/**
 * Each update of a command's live output replaces the last, but a journal keeps them all. After this many characters
 * of them, which is four minutes of the loudest command, the turn is written anew without the old ones.
 */
const MAX_PRINTED_CHARS = 4_000_000;

/** The newest records of one chat. Changes gather in memory, and reach the store together at `save`. */
export class Records {
  /** In order. The running turn's record is the last. */
  all: TurnRecord[] = [];
  /** Set if a stored record could not be read. */
  failure: Failure | null = null;
  /** Gives the id of each turn that is taken out. */
  readonly removed = new Listeners<string>();
  #earlier: number | null = Number.MAX_SAFE_INTEGER;
  #unsaved: Write[] = [];
  #printedChars = 0;

  constructor(private readonly store: TurnRecords) {}

  get running(): TurnRecord | null {
    const last = this.all.at(-1);
    return last?.state.type === 'running' ? last : null;
  }

  get hasEarlier(): boolean {
    return this.#earlier !== null;
  }

  get isSaved(): boolean {
    return this.#unsaved.length === 0;
  }

  /** Reads back until this many are held, or all are. */
  load(count: number): void {
    if (this.#earlier === null || count <= this.all.length) return;
    const page = this.store.page(this.#earlier, count - this.all.length);
    this.all = [...page.records, ...this.all];
    this.#earlier = page.earlier;
    this.failure ??= page.failure;
  }

  /** Lets go of all but the newest. */
  trim(count: number): void {
    const first = this.all.at(-count);
    if (!first || first === this.all[0] || !this.isSaved) return;
    this.all = this.all.slice(-count);
    this.#earlier = first.position;
  }

  add(turn: Turn, state: RecordState): void {
    const record = { turn, state, position: (this.all.at(-1)?.position ?? 0) + 1 };
    this.all.push(record);
    if (!isUnsent(record)) this.#unsaved.push({ type: 'whole', record });
  }

  /** Adds records among the others. Each goes before the one that it is given with, or else last. */
  insert(added: { turn: Turn; state: RecordState; before: TurnRecord | undefined }[]): void {
    const byNext = Map.groupBy(added, ({ before }) => before?.turn.id);
    let position = this.all[0]?.position ?? 1;
    this.all = [...this.all, undefined].flatMap((old) => {
      const fresh = (byNext.get(old?.turn.id) ?? []).map(({ turn, state }) => ({
        turn: storable(turn),
        state,
        position: position++,
      }));
      for (const record of fresh) this.#unsaved.push({ type: 'whole', record });
      if (!old) return fresh;
      const moved = { ...old, position: position++ };
      if (moved.position !== old.position && !isUnsent(old)) this.#unsaved.push({ type: 'state', record: moved });
      return [...fresh, moved];
    });
  }

  apply(record: TurnRecord, event: TurnEvent, at: number): void {
    const hasEnded = event.type === 'ended' && record.state.type === 'running';
    const next = this.#replace(record, { turn: reduceTurn(record.turn, event, at) });
    if (isUnsent(record)) return;
    const last = this.#unsaved.at(-1);
    const turnId = record.turn.id;
    const isWords = event.type === 'text' || event.type === 'reasoning';
    if (isWords && last?.type === 'event' && last.turnId === turnId && last.event.type === event.type) {
      last.event = { type: event.type, text: last.event.text + event.text };
    } else {
      this.#unsaved.push({ type: 'event', turnId, event, at });
    }
    if (hasEnded && next.state.type === 'running') this.setState(next, { ...next.state, type: 'awaiting-rows' });
    if (event.type === 'tool-printed' && (this.#printedChars += event.tail.length) > MAX_PRINTED_CHARS) {
      this.#printedChars = 0;
      this.#unsaved.push({ type: 'whole', record: { ...next, turn: storable(next.turn) } });
    }
  }

  /** Shows what rows have added to a running turn. That is not saved, since it is added again when the turn settles. */
  showCompleted(record: TurnRecord, turn: Turn): void {
    this.#replace(record, { turn });
  }

  setState(record: TurnRecord, state: RecordState): void {
    if (isDeepStrictEqual(state, record.state)) return;
    this.#unsaved.push({ type: 'state', record: this.#replace(record, { state }) });
  }

  /** Stores the turn as one event, in place of all that it has had. */
  fold(record: TurnRecord, turn: Turn, state: RecordState): void {
    this.#unsaved.push({ type: 'whole', record: this.#replace(record, { turn: storable(turn), state }) });
  }

  remove({ turn }: TurnRecord): void {
    this.all = this.all.filter((record) => record.turn.id !== turn.id);
    this.#unsaved.push({ type: 'remove', turnId: turn.id });
    this.removed.emit(turn.id);
  }

  /**
   * One append to the running turn's journal, or else one transaction, which `alongside` joins. If that throws, nothing
   * was written, and the next call tries it all again.
   */
  save(alongside?: () => void): void {
    if (this.isSaved && !alongside) return;
    const { store } = this;
    const writes = this.#unsaved;
    const runningId = this.running?.turn.id;
    const isAppend = !alongside && writes.every((write) => write.type === 'event' && write.turnId === runningId);
    const events = writes.filter((write) => write.type === 'event');
    if (isAppend && runningId && store.appendToJournal(runningId, events)) {
      this.#unsaved = [];
      return;
    }
    const continued = writes.filter(({ type }) => type === 'event' || type === 'state');
    for (const turnId of new Set(continued.map(turnIdOf))) store.syncJournal(turnId);
    const writeAll = (): void => {
      for (const write of writes) {
        if (write.type === 'event') store.append(write.turnId, write.event, write.at);
        else if (write.type === 'remove') store.remove(write.turnId);
        else if (write.type === 'whole') store.saveWhole(write.record);
        else store.saveState(write.record);
      }
      if (runningId && writes.some((write) => turnIdOf(write) === runningId)) store.beginJournal(runningId);
      alongside?.();
    };
    // A journal goes only once what replaces it is on the disk itself, or a power cut could take both.
    const dropsJournal = writes.some(
      (write) => (write.type === 'whole' || write.type === 'remove') && store.hasJournal(turnIdOf(write)),
    );
    if (dropsJournal) store.database.syncedTransaction(writeAll);
    else store.database.transaction(writeAll);
    this.#unsaved = [];
    if (dropsJournal) store.database.sweepJournals();
  }

  #replace({ turn }: TurnRecord, change: Partial<TurnRecord>): TurnRecord {
    const index = this.all.findLastIndex((record) => record.turn.id === turn.id);
    const held = this.all[index];
    if (!held) throw new Error(`Turn ${turn.id} is not among the records that are held.`);
    return (this.all[index] = { ...held, ...change });
  }
}

function turnIdOf(write: Write): string {
  return 'record' in write ? write.record.turn.id : write.turnId;
}

/** Such a record is not stored, since its message is still in the outbox. */
function isUnsent({ state }: TurnRecord): boolean {
  return state.type === 'running' && state.after === 'not-sent';
}

/** Without what points into Hermes's database, which goes stale. */
function storable(turn: Turn): Turn {
  const parts = turn.parts.map((part): Part => {
    if (part.type !== 'tool') return part;
    const { result: _result, ...call } = part;
    return call;
  });
  return { ...turn, parts };
}
