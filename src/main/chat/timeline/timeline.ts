import { setTimeout as sleep } from 'node:timers/promises';
import type { ChatPages } from '#main/hermes/history/pages';
import type { HistoryStatus, Message } from '#shared/chat';
import { toFailure } from '#shared/failure';
import { type ResultRef, type ToolCall, toolCalls, type Turn } from '#shared/transcript/model';
import type { TurnEvent } from '#shared/transcript/reducer';
import type { LiveTurns } from './live-turns';
import { PAGE_MESSAGES, StoredTurns } from './stored-turns';
import { weave } from './weave';

/** A prompt waits this long for a read that is under way, and then goes without knowing its place. */
const ANCHOR_WITHIN_MS = 2000;

export interface StoredSource {
  pages: ChatPages;
  result(ref: ResultRef, signal: AbortSignal): Promise<Pick<ToolCall, 'output' | 'diffs'> | 'rewritten'>;
}

/** One chat's transcript: stored pages from Hermes's database, and live turns from the agent. */
export class Timeline {
  /** All but the running turn. */
  turns: Turn[] = [];
  status: HistoryStatus = { hasEarlier: false, loading: null, failure: null, cachedAt: null };
  #stored: { turns: StoredTurns; source: StoredSource } | null = null;
  /** Stands in for the database while that cannot be read. */
  #replayed: Turn[] = [];
  #reads: Promise<void> = Promise.resolve();
  #filling: Promise<void> | null = null;
  #reading = new AbortController();
  /** Whether the last read succeeded, so that the last stored turn we know of is the last there is. */
  #current = true;

  constructor(
    private readonly live: LiveTurns,
    /** Gives null for a chat that has no session yet. */
    private readonly findSource: (signal: AbortSignal) => Promise<StoredSource | null>,
    private readonly onChange: () => void,
  ) {}

  get open(): Turn | null {
    return this.live.open;
  }

  /** With the running turn. */
  get shown(): Turn[] {
    return this.open ? [...this.turns, this.open] : this.turns;
  }

  /** The first read. */
  load(): Promise<void> {
    this.live.loadUnmatched();
    this.#compose();
    return this.refresh(this.turns.length === 0 ? 'latest' : null);
  }

  refresh(loading: 'latest' | null = null): Promise<void> {
    return this.#read(loading, async (stored, signal) => {
      const { answered } = this.live;
      await stored.refresh(signal);
      this.live.meet(stored.turns);
      this.live.giveUpOn(answered);
    });
  }

  loadEarlier(messages = PAGE_MESSAGES): Promise<void> {
    if (this.status.loading === 'earlier') return this.#reads;
    return this.#read('earlier', (stored, signal) => stored.loadEarlier(messages, signal));
  }

  /** Reads back, in ever larger steps, until the turn with this key is held, or all are. Gives its id in `turns`. */
  async reach(key: string | null): Promise<string | null> {
    await this.#read('earlier', async (stored, signal) => {
      const isHeld = (): boolean => stored.held.some(({ turn }) => turn.id === key);
      for (let size = PAGE_MESSAGES; stored.hasEarlier && !isHeld(); size *= 2) await stored.loadEarlier(size, signal);
    });
    const id = this.live.records.findLast(({ match }) => match?.key === key)?.turn.id;
    return this.shown.find((turn) => turn.id === id || turn.id === key)?.id ?? null;
  }

  /** Fetches the results in these rows. After a rewrite the calls point to new rows, and the window asks again. */
  async loadResults(wanted: (ref: ResultRef) => boolean): Promise<void> {
    if (!this.#stored) return;
    const { turns: stored, source } = this.#stored;
    const { signal } = this.#reading;
    for (const { result: ref, output } of stored.turns.flatMap(toolCalls).reverse()) {
      if (!ref || output !== undefined || !wanted(ref)) continue;
      const result = await source.result(ref, signal);
      if (result === 'rewritten') return this.refresh();
      stored.change((turn) => withResult(turn, ref, result));
      this.#compose();
    }
  }

  /** Resolves when no read is under way. */
  async settled(): Promise<void> {
    await this.#reads;
    await this.#filling;
  }

  /** Ends the reads under way and lets go of all but the latest page. */
  leave(): void {
    this.#reading.abort();
    this.#reading = new AbortController();
    this.#stored?.turns.trim();
    this.#compose();
  }

  /** As Hermes has them, without our own records. */
  get storedTurns(): Turn[] {
    return this.#stored?.turns.turns ?? [];
  }

  /** Shows a replay, or the cache, if nothing could be read from the database. */
  standIn(turns: () => Turn[], cachedAt: number | null = null): void {
    if (!this.status.failure || this.#stored?.turns.held.length) return;
    this.#replayed = turns();
    this.#report({ cachedAt });
    this.#compose();
  }

  begin(message: Message, now: number): void {
    this.live.begin(message, now);
    this.onChange();
  }

  /** To be awaited between `begin` and sending the prompt. */
  async anchor(): Promise<void> {
    const timer = new AbortController();
    const late = sleep(ANCHOR_WITHIN_MS, false, { signal: timer.signal }).catch(() => false);
    const inTime = await Promise.race([this.#reads.then(() => true), late]);
    timer.abort();
    this.live.anchor(inTime ? this.#lastKey() : null);
  }

  apply(event: TurnEvent, now: number): void {
    const wasOpen = this.open !== null;
    if (wasOpen) this.live.apply(event, now);
    else this.live.applyLate(event, this.#lastKey(), now);
    if (this.open) this.onChange();
    else this.#compose();
  }

  /** What Hermes has stored since the running turn began. */
  storedSinceOpen(): Turn[] {
    const after = this.live.records.at(-1)?.after;
    return this.storedTurns.slice(this.storedTurns.findIndex(({ id }) => id === after) + 1);
  }

  dropOpen(): void {
    this.live.dropOpen();
    this.#compose();
  }

  note(text: string): void {
    this.live.noteOnLast(text);
    this.#compose();
  }

  save(): void {
    this.live.save();
  }

  #lastKey(): string | null {
    return this.#current ? (this.#stored?.turns.held.at(-1)?.turn.id ?? '') : (this.#replayed.at(-1)?.id ?? null);
  }

  #read(
    loading: HistoryStatus['loading'],
    read: (stored: StoredTurns, signal: AbortSignal) => Promise<void>,
  ): Promise<void> {
    const { signal } = this.#reading;
    if (loading) this.#report({ loading });
    this.#reads = this.#reads.then(async () => {
      try {
        const source = this.#stored?.source ?? (await this.findSource(signal));
        if (source) {
          this.#stored ??= { turns: new StoredTurns(source.pages), source };
          await read(this.#stored.turns, signal);
        }
        this.#current = true;
        this.#replayed = [];
        this.#report({ failure: null, cachedAt: null });
        this.#compose();
      } catch (error) {
        this.#current = false;
        if (!signal.aborted) this.#report({ failure: toFailure(error) });
      }
      if (loading && this.status.loading === loading) this.#report({ loading: null });
      if (this.#current && !signal.aborted) this.#fillTools(signal);
    });
    return this.#reads;
  }

  #fillTools(signal: AbortSignal): void {
    const stored = this.#stored?.turns;
    if (!stored?.lacksTools) return;
    const filling = (this.#filling ?? Promise.resolve()).then(async () => {
      if (!this.status.loading) this.#report({ loading: 'tools' });
      try {
        await stored.fillTools(signal, () => this.#compose());
      } catch (error) {
        if (!signal.aborted) this.#report({ failure: toFailure(error) });
      }
      if (this.status.loading === 'tools') this.#report({ loading: null });
      if (this.#filling === filling) this.#filling = null;
    });
    this.#filling = filling;
  }

  #compose(): void {
    const hasEarlier = this.#stored?.turns.hasEarlier ?? false;
    const stored = this.#replayed.length > 0 ? this.#replayed : this.storedTurns;
    this.live.meet(stored);
    const openId = this.open?.id;
    const turns = weave(stored, this.live.records, hasEarlier).filter(({ id }) => id !== openId);
    if (turns.length !== this.turns.length || turns.some((turn, index) => turn !== this.turns[index]))
      this.turns = turns;
    this.#report({ hasEarlier });
  }

  #report(change: Partial<HistoryStatus>): void {
    if (Object.entries(change).some(([name, value]) => Reflect.get(this.status, name) !== value))
      this.status = { ...this.status, ...change };
    this.onChange();
  }
}

function withResult(turn: Turn, ref: ResultRef, { output, diffs }: Pick<ToolCall, 'output' | 'diffs'>): Turn {
  const index = turn.parts.findIndex((part) => part.type === 'tool' && part.result?.row === ref.row);
  const call = turn.parts[index];
  if (call?.type !== 'tool') return turn;
  return { ...turn, parts: turn.parts.with(index, { ...call, output: output ?? '', diffs: diffs ?? call.diffs }) };
}
