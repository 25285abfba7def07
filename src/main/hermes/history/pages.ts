import type { ResultRef, Turn } from '#shared/transcript/model';

/** A turn as Hermes's database holds it. Its `turn.id` is its key, which outlasts Hermes's rewrites of row ids. */
export interface StoredTurn {
  turn: Turn;
  /** The id of its first row, by which pages are read. */
  row: number;
  /** How many rows it spans. */
  messages: number;
  /** Where `toolDetails` finds its calls, in their order. */
  steps?: ToolStep[];
}

/** One row of tool calls, and the rows that answer it. */
export interface ToolStep {
  row: number;
  /** The ids of its calls among the turn's parts. */
  partIds: string[];
  /** The size of all these rows together. */
  bytes: number;
  results: ResultRef[];
}

export interface Page {
  /** Whole turns, oldest first. */
  turns: StoredTurn[];
  hasEarlier: boolean;
}

/** The text of one chat. `rewritten` means that the row asked from is no longer what it was, so ids held are stale. */
export interface ChatPages {
  /** The last `messages` rows, and as many before them as complete their first turn. */
  latest(messages: number, signal: AbortSignal): Promise<Page>;
  before(turn: StoredTurn, messages: number, signal: AbortSignal): Promise<Page | 'rewritten'>;
  /** That turn as it is now, and all after it. */
  from(turn: StoredTurn, signal: AbortSignal): Promise<StoredTurn[] | 'rewritten'>;
  /**
   * Pages give tool calls as `loading`. This yields those turns again with names, arguments and statuses, a small
   * batch at a time, newest first. It rejects at the end, after yielding all it could, if some could not be read.
   */
  toolDetails(turns: StoredTurn[], signal: AbortSignal): AsyncIterable<StoredTurn[]>;
}
