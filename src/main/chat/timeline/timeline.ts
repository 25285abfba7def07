import { isDeepStrictEqual } from 'node:util';
import type { StoredResult } from '#main/hermes/tool-result';
import type { Anchor, TurnRecords } from '#main/store/turn-records';
import type { HistoryStatus, Message } from '#shared/chat';
import type { Attachment, ResultRef, Turn } from '#shared/transcript/model';
import type { TurnEvent } from '#shared/transcript/reducer';
import { placeOfAnchor } from './align';
import { type Cut, cutBefore, removeRecords } from './cut';
import { type ForeignChange, foreignChange } from './foreign-change';
import { ForgottenTurns } from './forgotten-turns';
import { applyLate } from './late-events';
import { loadAll } from './load-all';
import { LostRows } from './lost-rows';
import { type Entry, merge } from './merge';
import { RecordLimit } from './record-limit';
import { Records } from './records';
import { type Retry, retryOf, settleRetry } from './retry';
import { RowReader, type RowSource } from './row-reader';
import { copyRows, giveUpOn, keepFollowed, settle } from './settle';
import { PAGE_MESSAGES } from './stored-turns';

/** One chat's transcript: our records and Hermes's rows, merged again whenever either changes. */
export class Timeline {
  /** All but the running turn. */
  turns: Turn[] = [];
  status: HistoryStatus = { hasEarlier: false, loading: null, failure: null, cachedAt: null };
  readonly #records: Records;
  readonly #rows: RowReader;
  readonly #recordLimit: RecordLimit;
  #entries: Entry[] = [];
  /** Takes the place of the rows while those cannot be read. */
  #fallback: { turns: Turn[]; cachedAt: number | null } | null = null;
  /** An edit may name a stored turn that has become a record since. */
  readonly #copiedAs = new Map<string, string>();
  #retry: Retry | null = null;
  readonly #lostRows = new LostRows();
  readonly #forgotten = new ForgottenTurns();

  constructor(
    store: TurnRecords,
    findSource: () => Promise<RowSource | null>,
    private readonly onChange: () => void,
  ) {
    this.#records = new Records(store);
    this.#recordLimit = new RecordLimit(this.#records);
    this.#rows = new RowReader(findSource, {
      turns: () => {
        this.#fallback = null;
        if (this.#retry && settleRetry(this.#retry, this.#records, this.storedTurns)) this.#retry = null;
        this.#merge();
      },
      status: () => this.#updateStatus(),
    });
  }

  get open(): Turn | null {
    return this.#records.running?.turn ?? null;
  }

  get removed(): Records['removed'] {
    return this.#records.removed;
  }

  /** With the running turn. */
  get shown(): Turn[] {
    return this.open ? [...this.turns, this.open] : this.turns;
  }

  /** As Hermes has them, without our own records. */
  get storedTurns(): Turn[] {
    return this.#rows.turns;
  }

  get foreignChange(): ForeignChange | null {
    return foreignChange(this.#entries, this.#rows.isCurrent);
  }

  /** When the prompts were stored of the turns that had rows and no longer have those. */
  get lostRows(): number[] {
    return this.#rows.isCurrent ? this.#lostRows.times : [];
  }

  /** Shows our records at once, and then reads the rows. */
  load(): Promise<void> {
    this.#merge();
    return this.refresh(this.turns.length === 0 ? 'latest' : null);
  }

  async refresh(loading: 'latest' | null = null): Promise<void> {
    // Hermes stores a turn before it answers the prompt, or never. Only one that was cut off may still be written.
    const answered = new Set(this.turns.flatMap(({ id, outcome }) => (outcome.type === 'cut' ? [] : id)));
    await this.#rows.read(loading, (stored, signal) => stored.refresh(signal));
    if (this.#rows.isCurrent) this.#giveUpOn((id) => answered.has(id));
  }

  loadEarlier(messages = PAGE_MESSAGES): Promise<void> {
    if (this.status.loading === 'earlier') return this.#rows.idle();
    this.#recordLimit.addPage();
    if (!this.#rows.isCurrent) this.#merge();
    return this.#rows.read('earlier', (stored, signal) => stored.loadEarlier(messages, signal));
  }

  /** Reads back, in ever larger steps, until the stored turn with this key is shown, or all are. Gives its id in `turns`. */
  async loadBackTo(key: string | null): Promise<string | null> {
    await this.#rows.read('earlier', async (stored, signal) => {
      const isHeld = (): boolean => stored.held.some(({ turn }) => turn.id === key);
      for (let size = PAGE_MESSAGES; stored.hasEarlier && !isHeld(); size *= 2) await stored.loadEarlier(size, signal);
    });
    const find = (): Entry | undefined => this.#entries.findLast(({ link }) => link?.key === key);
    while (!find() && this.#records.hasEarlier) {
      this.#recordLimit.double();
      this.#merge();
    }
    return find()?.turn.id ?? null;
  }

  async loadResults(wanted: (ref: ResultRef) => boolean): Promise<void> {
    if ((await this.#rows.loadResults(wanted)) === 'rewritten') await this.refresh();
  }

  /** Gives nothing if Hermes has rewritten the row. The calls then point to their new rows. */
  async readResult(ref: ResultRef): Promise<StoredResult | undefined> {
    const result = await this.#rows.readResult(ref);
    if (result !== 'rewritten') return result;
    await this.refresh();
    return undefined;
  }

  loadAll(): Promise<void> {
    return loadAll(this, this.#rows);
  }

  /** Copies turns that have been read into our records, before Hermes erases or rewrites their rows. */
  copyRows(isAtRisk: (turn: Turn) => boolean): void {
    if (!this.#rows.isCurrent) return;
    for (const [old, id] of copyRows(this.#records, this.#entries, isAtRisk)) this.#copiedAs.set(old, id);
    this.#merge();
  }

  /** The chat will go on in another session. */
  forgetSession(): void {
    this.#rows.forgetSource();
  }

  /** Resolves when no read is under way. */
  idle(): Promise<void> {
    return this.#rows.idle();
  }

  /** Ends the reads under way and lets go of all but the latest page. */
  trim(): void {
    this.#rows.trim();
    this.#recordLimit.trim(this.storedTurns);
    this.#merge();
  }

  /** Shows a replay, or the cache, if nothing could be read from the database. */
  showFallback(turns: () => Turn[], cachedAt: number | null = null): void {
    if (!this.#rows.status.failure || this.storedTurns.length > 0) return;
    this.#fallback = { turns: turns(), cachedAt };
    this.#merge();
  }

  begin({ id, replaces: _replaces, removes: _removes, ...prompt }: Message, now: number): void {
    const turn: Turn = { id, prompt, parts: [], outcome: { type: 'running' }, startedAt: now };
    this.#records.add(turn, { type: 'running', after: 'not-sent' });
    this.#forgotten.noteRunning(id);
    this.#retry = null;
    this.onChange();
  }

  /** Notes which stored turn the running one follows, just before its prompt goes out. `isFresh` is whether a read has ended since `begin`. */
  anchor(isFresh: boolean): void {
    const { running } = this.#records;
    if (running) this.#records.fold(running, running.turn, { type: 'running', after: this.#lastStored() });
    this.#merge();
    if (isFresh && this.#rows.isCurrent) this.#giveUpOn(() => true);
  }

  /** The running turn's prompt goes out with these, in place of those that it began with. */
  attach(attachments: Attachment[]): void {
    const { running } = this.#records;
    const prompt = running?.turn.prompt;
    if (prompt) this.#records.fold(running, { ...running.turn, prompt: { ...prompt, attachments } }, running.state);
  }

  /** The running turn's prompt is `/retry`. */
  expectRetry(): void {
    this.#retry = this.open && retryOf(this.open.id, this.#entries, this.storedTurns);
  }

  /** Takes out the turns whose prompts were stored at these times, as Hermes has rewound them. */
  removeRewound(times: number[]): void {
    for (const record of this.#lostRows.recordsAt(times, this.#records.all)) this.#records.remove(record);
    this.#merge();
  }

  /** Null if no such turn is shown. */
  cutBefore(turnId: string): Cut | null {
    const cutAt = (id = ''): Cut | null => cutBefore(id, this.#entries, this.turns, this.#rows.held);
    return cutAt(turnId) ?? cutAt(this.#copiedAs.get(turnId));
  }

  /** How many stored prompts there are from this row on. */
  promptsFrom(row: number): number {
    return this.#rows.held.filter((stored) => stored.row >= row && stored.turn.prompt).length;
  }

  /** Hermes has rewound to this cut, and the rows have been read since. Its agent now has just what they have. */
  remove(cut: Cut): void {
    removeRecords(cut, this.#records, this.#lastStored());
    this.#forgotten.clearAgentMemory(this.open?.id);
    this.#merge();
  }

  /** For a reset that left the rows from before it. */
  forgetBefore(resetAt: number): void {
    if (resetAt === this.#forgotten.resetAt) return;
    this.#forgotten.resetAt = resetAt;
    this.#merge();
  }

  apply(event: TurnEvent, now: number): void {
    const { running } = this.#records;
    if (running) this.#records.apply(running, event, now);
    else applyLate(this.#records, event, now, this.#lastStored());
    if (this.open) this.onChange();
    else this.#merge();
  }

  /** For an event that may come after its turn has ended, even during a later one. */
  applyTo(turnId: string, event: TurnEvent, now: number): void {
    const record = this.#records.all.findLast(({ turn }) => turn.id === turnId);
    if (!record) return;
    this.#records.apply(record, event, now);
    if (this.open?.id === turnId) this.onChange();
    else this.#merge();
  }

  /** What Hermes has stored since the running turn began. */
  storedSinceOpen(): Turn[] {
    const state = this.#records.running?.state;
    const anchor = state?.type === 'running' ? placeOfAnchor(state.after, this.storedTurns, false) : null;
    return this.storedTurns.slice(anchor === null ? -1 : anchor + 1);
  }

  /** Makes a record of a turn that was followed, in place of the one in `turns` that has its id. */
  keep(turn: Turn): void {
    keepFollowed(this.#records, this.#entries, turn);
    this.#merge();
  }

  /** For a turn that we took for stopped or failed, and that Hermes finished. Its rows then complete it. */
  reopen(turnId: string): void {
    const record = this.#records.all.findLast(({ turn }) => turn.id === turnId);
    if (record?.turn.outcome.type !== 'stopped' && record?.turn.outcome.type !== 'failed') return;
    this.#records.fold(record, { ...record.turn, outcome: { type: 'cut' } }, record.state);
    this.#merge();
  }

  /** For a turn whose prompt Hermes never ran. */
  dropOpen(): void {
    const { running } = this.#records;
    if (running) this.#records.remove(running);
    this.#merge();
  }

  agentEnded(note: string | null): void {
    const last = this.#records.all.at(-1);
    if (last && note) this.#records.apply(last, { type: 'noted', text: note }, Date.now());
    this.#forgotten.clearAgentMemory();
    this.#merge();
  }

  save(alongside?: () => void): void {
    this.#records.save(alongside);
  }

  #lastStored(): Anchor {
    const last = (this.#fallback?.turns ?? this.storedTurns).at(-1);
    if (last) return { key: last.id, at: this.#fallback ? null : last.startedAt };
    return this.#rows.isCurrent ? 'start' : 'unknown';
  }

  #giveUpOn(isDue: (turnId: string) => boolean): void {
    const lacking = new Set(this.#entries.flatMap(({ record, link }) => (record && !link ? record.turn.id : [])));
    if (giveUpOn(this.#records, ({ turn }) => lacking.has(turn.id) && isDue(turn.id))) this.#merge();
  }

  #merge(): void {
    const [records, rows] = [this.#records, this.#rows];
    const stored = this.#fallback?.turns ?? rows.turns;
    this.#recordLimit.load(stored);
    const input = {
      records: records.all,
      stored,
      hasEarlierRecords: records.hasEarlier,
      hasEarlierRows: rows.hasEarlier,
    };
    this.#entries = merge(input);
    if (!this.#fallback) {
      this.#lostRows.note(this.#entries);
      settle(records, this.#entries);
    }

    const turns = this.#entries.flatMap((entry) =>
      entry.turn.outcome.type === 'running' ? [] : this.#forgotten.marked(entry, rows.isCurrent),
    );
    if (turns.length !== this.turns.length || turns.some((turn, index) => turn !== this.turns[index]))
      this.turns = turns;
    this.#updateStatus();
  }

  #updateStatus(): void {
    const status: HistoryStatus = {
      ...this.#rows.status,
      failure: this.#rows.status.failure ?? this.#records.failure,
      hasEarlier: this.#rows.hasEarlier || this.#records.hasEarlier,
      cachedAt: this.#fallback?.cachedAt ?? null,
    };
    if (!isDeepStrictEqual(status, this.status)) this.status = status;
    this.onChange();
  }
}
