import pLimit from 'p-limit';
import type { ChatPages, StoredTurn } from '#main/hermes/history/pages';
import { diffsToShow } from '#main/hermes/call-diffs';
import type { StoredResult } from '#main/hermes/tool-result';
import type { HistoryStatus } from '#shared/chat';
import { toFailure } from '#shared/failure';
import { type ResultRef, toolCalls, type Turn } from '#shared/transcript/model';
import { StoredTurns } from './stored-turns';

export interface RowSource {
  pages: ChatPages;
  result(ref: ResultRef, signal: AbortSignal): Promise<StoredResult | 'rewritten'>;
}

const RESULTS_AT_ONCE = 8;

export type ReadStatus = Pick<HistoryStatus, 'loading' | 'failure'>;

/** Reads one chat from Hermes's database, one read at a time. A read that fails is reported in `status`, not thrown. */
export class RowReader {
  status: ReadStatus = { loading: null, failure: null };
  /** Whether the last read succeeded, so that a turn which is not among `turns` is not in the database either. */
  isCurrent = false;
  #stored: { turns: StoredTurns; source: RowSource } | null = null;
  readonly #reads = pLimit(1);
  readonly #toolReads = pLimit(1);
  #reading = new AbortController();

  constructor(
    /** Gives null for a chat that has no session yet. */
    private readonly findSource: () => Promise<RowSource | null>,
    private readonly on: { turns(): void; status(): void },
  ) {}

  get turns(): Turn[] {
    return this.#stored?.turns.turns ?? [];
  }

  get held(): StoredTurn[] {
    return this.#stored?.turns.held ?? [];
  }

  get hasEarlier(): boolean {
    return this.#stored?.turns.hasEarlier ?? false;
  }

  read(
    loading: ReadStatus['loading'],
    read: (stored: StoredTurns, signal: AbortSignal) => Promise<void>,
  ): Promise<void> {
    const { signal } = this.#reading;
    if (loading) this.#report({ loading });
    return this.#reads(async () => {
      try {
        const source = this.#stored?.source ?? (await this.findSource());
        if (source) {
          this.#stored ??= { turns: new StoredTurns(source.pages), source };
          await read(this.#stored.turns, signal);
        }
        this.isCurrent = true;
        this.#report({ failure: null });
        this.on.turns();
      } catch (error) {
        this.isCurrent = false;
        if (!signal.aborted) this.#report({ failure: toFailure(error) });
      }
      if (loading && this.status.loading === loading) this.#report({ loading: null });
      if (this.isCurrent && !signal.aborted) this.#fillTools(signal);
    });
  }

  /** Fetches the results in these rows. After a rewrite the calls point to new rows, and the window asks again. */
  async loadResults(wanted: (ref: ResultRef) => boolean): Promise<'done' | 'rewritten'> {
    if (!this.#stored) return 'done';
    const { turns: stored, source } = this.#stored;
    const { signal } = this.#reading;
    const missing = stored.turns
      .flatMap(toolCalls)
      .flatMap(({ result: ref, output }) => (ref && output === undefined && wanted(ref) ? ref : []))
      .reverse();
    for (let start = 0; start < missing.length; start += RESULTS_AT_ONCE) {
      const batch = missing.slice(start, start + RESULTS_AT_ONCE);
      for (const [ref, result] of await Promise.all(
        batch.map(async (ref) => [ref, await source.result(ref, signal)] as const),
      )) {
        if (result === 'rewritten') return result;
        stored.change((turn) => withResult(turn, ref, result));
      }
      // The newest are shown at once. A merge after each batch would cost the chat's length each time.
      if (start === 0 || start + RESULTS_AT_ONCE >= missing.length) this.on.turns();
    }
    return 'done';
  }

  /** Reads one result and keeps nothing of it. */
  async readResult(ref: ResultRef): Promise<StoredResult | 'rewritten'> {
    return (await this.#stored?.source.result(ref, this.#reading.signal)) ?? 'rewritten';
  }

  /** Resolves when the reads that are under way have ended. */
  async idle(): Promise<void> {
    await this.#reads(() => undefined);
    await this.#toolReads(() => undefined);
  }

  /** Ends the reads under way and lets go of all but the latest page. */
  trim(): void {
    this.#reading.abort();
    this.#reading = new AbortController();
    this.#stored?.turns.trim();
  }

  forgetSource(): void {
    this.trim();
    this.#stored = null;
  }

  #fillTools(signal: AbortSignal): void {
    const stored = this.#stored?.turns;
    if (!stored?.lacksTools) return;
    void this.#toolReads(async () => {
      if (!this.status.loading) this.#report({ loading: 'tools' });
      try {
        await stored.fillTools(signal, () => this.on.turns());
      } catch (error) {
        if (!signal.aborted) this.#report({ failure: toFailure(error) });
      }
      if (this.status.loading === 'tools') this.#report({ loading: null });
    });
  }

  #report(change: Partial<ReadStatus>): void {
    this.status = { ...this.status, ...change };
    this.on.status();
  }
}

function withResult(turn: Turn, ref: ResultRef, { output, diffs }: StoredResult): Turn {
  const index = turn.parts.findIndex((part) => part.type === 'tool' && part.result?.row === ref.row);
  const call = turn.parts[index];
  if (call?.type !== 'tool') return turn;
  const loaded = { ...call, output, diffs: diffs ? diffsToShow(diffs, call.diffs) : call.diffs };
  return { ...turn, parts: turn.parts.with(index, loaded) };
}
