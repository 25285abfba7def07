// Hermes's database counts all that a session ever spent: also its title, and turns that were taken back. A reply's
// footer has what its own turn spent. So a total is the sum of the footers wherever those cover the whole chat.

import { type Cost, sumCosts } from '#shared/cost';
import type { ChatFigures } from '#shared/sessions';
import { toolCalls, type Turn } from '#shared/transcript/model';

/** What the finished turns on show add up to. */
export interface TurnTotals {
  toolCalls: number;
  tokens: number;
  cost: Cost;
  /** Whether this app watched each, and so has its figures. */
  wereWatched: boolean;
}

export interface RunningTurn {
  toolCalls: number;
  cost?: Cost;
  /** What the database had counted before it began, if that was read. */
  tokensBefore?: number;
}

export interface Usage {
  toolCalls: number;
  tokens: number;
  cost: Cost;
  /** Whether `tokens` and `cost` are sums of the footers. */
  isFromFooters: boolean;
}

export function totalsOf(turns: Turn[]): TurnTotals {
  return {
    toolCalls: turns.reduce((sum, turn) => sum + toolCalls(turn).length, 0),
    tokens: turns.reduce((sum, { tokens = 0 }) => sum + tokens, 0),
    cost: sumCosts(turns.map(({ cost }) => cost)),
    wereWatched: turns.every(
      ({ prompt, durationMs, outcome }) => !prompt || durationMs !== undefined || outcome.type === 'cut',
    ),
  };
}

/** As a footer counts them: all that was sent, cached or not, and all that came back. */
export function tokensIn({ inputTokens = 0, cachedTokens = 0, outputTokens = 0 }: ChatFigures): number {
  return inputTokens + cachedTokens + outputTokens;
}

/** What the database has counted after `turns`, from an earlier reading. A queued turn leaves no pause to read it in. */
export function tokensAfter(turns: Turn[], read: ChatFigures, countedTurns: Turn[]): number {
  const counted = new Set(countedTurns.map(({ id }) => id));
  return turns.reduce((sum, { id, tokens = 0 }) => (counted.has(id) ? sum : sum + tokens), tokensIn(read));
}

/** `hasEarlier` is whether the chat has turns before those in `shown`. */
export function usageOf(
  shown: TurnTotals,
  running: RunningTurn | null,
  stored: ChatFigures,
  hasEarlier: boolean,
): Usage {
  const calls = shown.toolCalls + (running?.toolCalls ?? 0);
  const footerCost = sumCosts([shown.cost, running?.cost]);
  const isFromFooters = shown.wereWatched && !hasEarlier;
  // A footer gets its tokens when its turn ends. Until then only the database has them.
  const runningTokens = running ? Math.max(0, tokensIn(stored) - (running.tokensBefore ?? shown.tokens)) : 0;
  const footerTokens = shown.tokens + runningTokens;
  // Our own records know of calls that Hermes did not count, as one that was stopped.
  const uncounted: Cost = { usd: 0, statuses: footerCost.statuses.filter((status) => status === 'unknown') };
  return {
    toolCalls: hasEarlier ? Math.max(calls, stored.toolCalls ?? 0) : calls,
    tokens: isFromFooters && footerTokens > 0 ? footerTokens : tokensIn(stored),
    cost: isFromFooters && footerCost.statuses.length > 0 ? footerCost : sumCosts([stored.cost, uncounted]),
    isFromFooters,
  };
}
