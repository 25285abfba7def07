import { isDeepStrictEqual } from 'node:util';
import type { ChatPages, Page, StoredTurn } from '#main/hermes/history/pages';
import { withCalls } from '#main/hermes/history/tool-details';
import { toolCalls, type Turn } from '#shared/transcript/model';

export const PAGE_MESSAGES = 200;

/**
 * The run of a chat's stored turns that has been read, which always reaches to the newest. The caller runs one read
 * at a time, except for `fillTools`, which may run beside any.
 */
export class StoredTurns {
  held: StoredTurn[] = [];
  hasEarlier = false;

  constructor(private readonly pages: ChatPages) {}

  get turns(): Turn[] {
    return this.held.map(({ turn }) => turn);
  }

  /** Brings in what is new. Only the first read leaves tool calls for later: after that, cards on screen would blink. */
  async refresh(signal: AbortSignal): Promise<void> {
    const last = this.held.at(-1);
    if (!last) return this.#hold(await this.pages.latest(PAGE_MESSAGES, signal));
    const newer = await this.pages.from(last, signal);
    if (newer === 'rewritten') return this.#reread(0, signal);
    const turns = await this.#withTools(
      newer.map((stored) => withKnownCalls(stored, last)),
      signal,
    );
    this.#hold({ turns: [...this.held.slice(0, -1), ...turns], hasEarlier: this.hasEarlier });
  }

  async loadEarlier(messages: number, signal: AbortSignal): Promise<void> {
    const [first] = this.held;
    if (!first || !this.hasEarlier) return;
    const page = await this.pages.before(first, messages, signal);
    if (page === 'rewritten') return this.#reread(messages, signal);
    this.#hold({ turns: [...page.turns, ...this.held], hasEarlier: page.hasEarlier });
  }

  get lacksTools(): boolean {
    return this.held.some(lacksTools);
  }

  async fillTools(signal: AbortSignal, onBatch: () => void): Promise<void> {
    for await (const batch of this.pages.toolDetails(this.held.filter(lacksTools), signal)) {
      const filled = new Map(batch.map((stored) => [stored.row, stored]));
      this.held = this.held.map((held) => {
        const stored = filled.get(held.row);
        return stored?.messages === held.messages && lacksTools(held) ? stored : held;
      });
      onBatch();
    }
  }

  change(edit: (turn: Turn) => Turn): void {
    this.held = this.held.map((stored) => {
      const turn = edit(stored.turn);
      return turn === stored.turn ? stored : { ...stored, turn };
    });
  }

  /** Lets go of all but the latest page. */
  trim(): void {
    let messages = 0;
    const start = this.held.findLastIndex((stored) => (messages += stored.messages) >= PAGE_MESSAGES);
    if (start > 0) this.#hold({ turns: this.held.slice(start), hasEarlier: true });
  }

  /** After Hermes has given the rows new ids, reads back at least as far as before, so that the reader keeps their place. */
  async #reread(extra: number, signal: AbortSignal): Promise<void> {
    const messages = this.held.reduce((sum, stored) => sum + stored.messages, extra);
    const page = await this.pages.latest(messages + PAGE_MESSAGES, signal);
    const start =
      extra === 0 && this.hasEarlier ? page.turns.findIndex(({ turn }) => turn.id === this.held[0]?.turn.id) : 0;
    const turns = await this.#withTools(page.turns.slice(Math.max(start, 0)), signal);
    this.#hold({ turns, hasEarlier: page.hasEarlier || start > 0 });
  }

  /** Calls that cannot be read stay `loading`, for `fillTools` to try again and report. */
  async #withTools(turns: StoredTurn[], signal: AbortSignal): Promise<StoredTurn[]> {
    const filled = new Map<number, StoredTurn>();
    try {
      for await (const batch of this.pages.toolDetails(turns.filter(lacksTools), signal)) {
        for (const stored of batch) filled.set(stored.row, stored);
      }
    } catch {
      signal.throwIfAborted();
    }
    return turns.map((stored) => filled.get(stored.row) ?? stored);
  }

  #hold({ turns, hasEarlier }: Page): void {
    const before = new Map(this.held.map(({ turn }) => [turn.id, turn]));
    this.held = turns.map((stored) => {
      const old = before.get(stored.turn.id);
      return old && old !== stored.turn && isDeepStrictEqual(old, stored.turn) ? { ...stored, turn: old } : stored;
    });
    this.hasEarlier = hasEarlier;
  }
}

/** Takes over the calls of the steps whose rows are as they were, so that only the others are read. */
function withKnownCalls(stored: StoredTurn, earlier: StoredTurn): StoredTurn {
  if (stored.row !== earlier.row) return stored;
  const unchanged = (stored.steps ?? []).filter(({ row, bytes, results }, index) => {
    const old = earlier.steps?.[index];
    return old?.row === row && old.bytes === bytes && isDeepStrictEqual(old.results, results);
  });
  const ids = new Set(unchanged.flatMap(({ partIds }) => partIds));
  return withCalls(
    stored,
    toolCalls(earlier.turn).filter(({ id }) => ids.has(id)),
  );
}

function lacksTools({ turn }: StoredTurn): boolean {
  return toolCalls(turn).some(({ status }) => status === 'loading');
}
