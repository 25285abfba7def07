// Hermes keeps running totals for each session, and from 0.19 for each model in it, but nothing by day. So a total is
// shared out among the days on which its session got replies:
//
//   replies        Mon 1, Wed 3
//   total          4,000 tokens, $0.40
//   reported as    Mon 1,000 and $0.10, Wed 3,000 and $0.30; a period that starts on Tuesday has only the second

import { costOf } from '#shared/cost';
import {
  costliestFirst,
  type NamedSpending,
  type Spending,
  sumSpending,
  tokensOf,
  type UsageReport,
} from '#shared/usage';
import { readChains } from './chats';
import type { StateDatabase } from './database';
import { type Counts, readSessionUsage, type SessionUsage } from './usage-rows';

const COSTLIEST_CHATS = 10;

/** Less than this is left over from adding up prices in another order. */
const NEGLIGIBLE_USD = 1e-9;

/** What one session spent on one model, with the times of its first and last call where Hermes has them. */
interface Calls extends Spending {
  model: string;
  from: number | null;
  until: number | null;
}

interface Share extends Spending {
  day: number;
  model: string;
  source: string;
  chat: string;
}

/** `dayStarts` are in milliseconds, oldest first. */
export async function readUsage(
  database: StateDatabase,
  dayStarts: number[],
  signal: AbortSignal,
): Promise<UsageReport> {
  const sessions = await readSessionUsage(database, Math.min(...dayStarts) / 1000, signal);
  const dayOf = (seconds: number): number => dayStarts.findLastIndex((start) => start <= seconds * 1000);
  const shares = sessions
    .flatMap((session) => callsOf(session).flatMap((calls) => shareOut(calls, session, dayOf)))
    .filter(({ day }) => day >= 0);

  const byDay = Map.groupBy(shares, ({ day }) => day);
  const chats = sumBy(shares, 'chat');
  const costliest = chats.slice(0, COSTLIEST_CHATS);
  const ids = costliest.map(({ name }) => name);
  const chains = await readChains(database, ids, signal, 'scan');
  return {
    total: sumSpending(shares),
    chatCount: chats.length,
    days: dayStarts.map((_, day) => sumSpending(byDay.get(day) ?? [])),
    models: sumBy(shares, 'model'),
    sources: sumBy(shares, 'source'),
    costliest: costliest.flatMap(({ name, ...spending }) => {
      const chain = chains.get(name);
      return chain ? [{ ...spending, chat: chain.chat }] : [];
    }),
  };
}

function sumBy(shares: Share[], key: 'model' | 'source' | 'chat'): NamedSpending[] {
  return [...Map.groupBy(shares, (share) => share[key])]
    .map(([name, parts]) => ({ name, ...sumSpending(parts) }))
    .sort(costliestFirst);
}

function spendingIn(row: Counts, status = row.cost_status): Spending {
  return {
    input: row.input_tokens,
    cached: row.cache_read_tokens + row.cache_write_tokens,
    output: row.output_tokens,
    cost: costOf(row.actual_cost_usd || row.estimated_cost_usd, status),
  };
}

function callsOf(session: SessionUsage): Calls[] {
  const ownCalls = session.byModel.filter(({ task }) => task === '');
  // Hermes stores 0 and no status for a side call, both where it was free and where it had no price.
  const statusIfFree = (model: string | null): string | null =>
    ownCalls.find((own) => own.model === model && spendingIn(own).cost.usd === 0)?.cost_status ?? null;
  const byModel = session.byModel.map((row) => ({
    ...spendingIn(row, row.cost_status ?? (row.estimated_cost_usd === 0 ? statusIfFree(row.model) : null)),
    model: row.model ?? '',
    from: row.first_seen,
    until: row.last_seen,
  }));

  // The session's own row repeats its models' rows. It has more only from before Hermes kept those.
  const [whole, listed] = [spendingIn(session), sumSpending(ownCalls.map((row) => spendingIn(row)))];
  const usd = whole.cost.usd - listed.cost.usd;
  const rest = {
    input: Math.max(0, whole.input - listed.input),
    cached: Math.max(0, whole.cached - listed.cached),
    output: Math.max(0, whole.output - listed.output),
    cost: costOf(usd > NEGLIGIBLE_USD ? usd : 0, session.cost_status),
    model: session.model ?? '',
    from: null,
    until: null,
  };
  return [...byModel, rest].filter((calls) => tokensOf(calls) > 0 || calls.cost.usd > 0);
}

/** `dayOf` gives -1 for a time before the period. */
function shareOut(calls: Calls, session: SessionUsage, dayOf: (seconds: number) => number): Share[] {
  const [first, last] = [dayOf(calls.from ?? -Infinity), dayOf(calls.until ?? Infinity)];
  const dated = session.replies
    .map(({ at, replies }) => ({ day: dayOf(at), replies }))
    .filter(({ day }) => day >= first && day <= last);
  const weights = dated.length > 0 ? dated : [{ day: dayOf(calls.until ?? session.started_at), replies: 1 }];
  const count = (some: typeof weights): number => some.reduce((sum, { replies }) => sum + replies, 0);
  const all = count(weights);
  return [...Map.groupBy(weights, ({ day }) => day)].map(([day, ofDay]) => {
    const part = count(ofDay) / all;
    return {
      day,
      model: calls.model,
      source: session.source,
      chat: session.chat,
      input: calls.input * part,
      cached: calls.cached * part,
      output: calls.output * part,
      cost: { ...calls.cost, usd: calls.cost.usd * part },
    };
  });
}
