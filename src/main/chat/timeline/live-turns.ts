import { randomUUID } from 'node:crypto';
import type { StreamedWords, TurnRecord, TurnRecords } from '#main/store/turn-records';
import type { Message } from '#shared/chat';
import { toolCalls, type Turn } from '#shared/transcript/model';
import { reduceTurn, type TurnEvent } from '#shared/transcript/reducer';
import { blend } from './blend';
import { matchRecords, stillMatches } from './match';

/** The turns of one chat that this app watched. Changes gather in memory and reach the store at `save`. */
export class LiveTurns {
  /** In order. The running turn's record is the last. */
  records: TurnRecord[] = [];
  readonly #changed = new Set<string>();
  #words: StreamedWords[] = [];
  readonly #keysRead = new Set<string>();

  constructor(private readonly store: TurnRecords) {}

  get open(): Turn | null {
    const turn = this.records.at(-1)?.turn;
    return turn?.outcome.type === 'running' ? turn : null;
  }

  loadUnmatched(): void {
    this.#add(this.store.unmatched());
  }

  /** Reads our records of these stored turns, and finds what the newest records have become. */
  meet(stored: Turn[]): void {
    const keys = stored.map(({ id }) => id).filter((key) => !this.#keysRead.has(key));
    if (keys.length > 0) this.#add(this.store.matching(keys));
    for (const key of keys) this.#keysRead.add(key);
    for (const record of matchRecords(this.records, stored)) this.#replace(record);

    // Hermes sends no result for many calls, but stores it while the turn runs.
    const last = this.records.at(-1);
    const twin = last && this.open && stored.findLast((turn) => stillMatches(last, turn));
    if (last && twin) this.#replace({ ...last, turn: blend(last.turn, twin) });
  }

  /** Hermes stores a turn before it answers the prompt, or never. Only one that was cut off may still be written. */
  get answered(): Set<string> {
    return new Set(
      this.records.flatMap(({ turn }) =>
        turn.outcome.type === 'running' || turn.outcome.type === 'cut' ? [] : turn.id,
      ),
    );
  }

  /** For turns that were answered before a read that did not find them. */
  giveUpOn(turnIds: Set<string>): void {
    for (const record of this.records) {
      if (turnIds.has(record.turn.id) && !record.match && !record.unstored)
        this.#replace({ ...record, unstored: true });
    }
  }

  /** Nothing can be matched with the new turn until `anchor` says where it begins. */
  begin({ id, ...prompt }: Message, now: number): void {
    this.#append({ id, prompt, parts: [], outcome: { type: 'running' }, startedAt: now }, null);
  }

  /** `after` is the last stored turn just before the prompt goes out, or null if the database could not say. */
  anchor(after: string | null): void {
    for (const record of this.records) {
      if (record.turn === this.open) this.#replace({ ...record, after, unstored: false });
      else if (after !== null && !record.match && !record.unstored) this.#replace({ ...record, unstored: true });
    }
  }

  apply(event: TurnEvent, now: number): void {
    const record = this.records.at(-1);
    if (!record) return;
    const next = { ...record, turn: reduceTurn(record.turn, event, now) };
    if (event.type !== 'text' && event.type !== 'reasoning') return this.#replace(next);
    this.records[this.records.length - 1] = next;
    const last = this.#words.at(-1);
    if (last?.type === event.type) last.text += event.text;
    else this.#words.push({ type: event.type, text: event.text });
  }

  /** What comes with no prompt in flight: a result for an earlier call, or a report from background work. */
  applyLate(event: TurnEvent, after: string | null, now: number): void {
    if ('id' in event) {
      const owner = this.records.findLast(({ turn }) => toolCalls(turn).some(({ id }) => id === event.id));
      if (owner) this.#replace({ ...owner, turn: reduceTurn(owner.turn, event, now) });
      return;
    }
    if (this.records.at(-1)?.turn.prompt !== null) {
      this.#append({ id: randomUUID(), prompt: null, parts: [], outcome: { type: 'done' }, startedAt: now }, after);
    }
    this.apply(event, now);
    // Nothing will say when such a report is over.
    this.apply({ type: 'ended', outcome: { type: 'done' } }, now);
  }

  dropOpen(): void {
    const { open } = this;
    if (!open) return;
    this.records.pop();
    this.store.remove(open.id);
  }

  noteOnLast(note: string): void {
    const last = this.records.at(-1);
    if (last) this.#replace({ ...last, turn: { ...last.turn, note } });
  }

  /** If this throws, the next call writes whole what it could not. */
  save(): void {
    const words = this.#words;
    const last = this.records.at(-1);
    this.#words = [];
    if (last && words.length > 0 && !this.#changed.has(last.turn.id)) {
      this.#changed.add(last.turn.id);
      for (const some of words) this.store.append(last.turn.id, some);
      this.#changed.delete(last.turn.id);
    }
    if (this.#changed.size === 0) return;
    for (const record of this.records) if (this.#changed.has(record.turn.id)) this.store.save(record);
    this.#changed.clear();
  }

  #append(turn: Turn, after: string | null): void {
    // By the clock, since older records may not have been read, and never backwards.
    const order = Math.max(turn.startedAt, (this.records.at(-1)?.order ?? 0) + 1);
    this.records.push({ turn, order, after, match: null, unstored: true });
    this.#changed.add(turn.id);
  }

  #replace(record: TurnRecord): void {
    this.records[this.records.findLastIndex(({ turn }) => turn.id === record.turn.id)] = record;
    this.#changed.add(record.turn.id);
  }

  #add(records: TurnRecord[]): void {
    const known = new Set(this.records.map(({ turn }) => turn.id));
    const running = this.open ? this.records.splice(-1) : [];
    const settled = [...this.records, ...records.filter(({ turn }) => !known.has(turn.id))];
    this.records = [...settled.sort((a, b) => a.order - b.order), ...running];
  }
}
