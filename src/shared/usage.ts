import { type Cost, sumCosts } from './cost';
import type { StoredChat } from './sessions';

/** What some calls to a model used. Counts can be fractions, since a session's are shared out among its days. */
export interface Spending {
  /** Without those that were read from a cache or written to one. */
  input: number;
  cached: number;
  /** With those spent on reasoning. */
  output: number;
  cost: Cost;
}

export interface NamedSpending extends Spending {
  name: string;
}

export interface UsageReport {
  total: Spending;
  chatCount: number;
  /** One for each day that was asked for, oldest first. */
  days: Spending[];
  models: NamedSpending[];
  sources: NamedSpending[];
  /** By cost, and then by tokens. */
  costliest: (Spending & { chat: StoredChat })[];
}

export function tokensOf({ input, cached, output }: Spending): number {
  return input + cached + output;
}

export function sumSpending(parts: Spending[]): Spending {
  const sum = (name: 'input' | 'cached' | 'output'): number => parts.reduce((total, part) => total + part[name], 0);
  return {
    input: sum('input'),
    cached: sum('cached'),
    output: sum('output'),
    cost: sumCosts(parts.map(({ cost }) => cost)),
  };
}

export function costliestFirst(a: Spending, b: Spending): number {
  return b.cost.usd - a.cost.usd || tokensOf(b) - tokensOf(a);
}

/** When each of the last `count` local days began, oldest first. Where the clocks change, a day is not 24 hours. */
export function dayStarts(count: number, now: Date): number[] {
  return Array.from({ length: count }, (_, index) =>
    new Date(now.getFullYear(), now.getMonth(), now.getDate() - (count - 1 - index)).getTime(),
  );
}
