import { AsyncLocalStorage } from 'node:async_hooks';
import { randomUUID } from 'node:crypto';
import { hasColumn } from '../later-schema.ts';
import { flood, FLOOD_ROUNDS_A_MB, printLive, suites } from './live-output.ts';
import type { Act, Stage } from './stage.ts';

/** Dollars a token, as an endpoint lists them. The other models have no price. */
export const PRICES: Record<string, { prompt: number; completion: number } | undefined> = {
  scripted: { prompt: 3e-6, completion: 15e-6 },
};

const COST_COLUMNS = { estimated_cost_usd: 'REAL', actual_cost_usd: 'REAL', cost_status: 'TEXT' };

function bookCalls(stage: Stage): void {
  const { db } = stage;
  const turns = new AsyncLocalStorage<string>();
  const count = db.countModelCall.bind(db);
  let amount: number | undefined;
  stage.intercept('session/prompt', (params, proceed) => turns.run(randomUUID(), () => proceed(params)));
  db.countModelCall = (id, toolCalls) => {
    count(id, toolCalls);
    const { session } = stage;
    const price = PRICES[session.model];
    const usd = price ? 1000 * price.prompt + 50 * price.completion : 0;
    const status = price ? 'estimated' : 'unknown';
    db.unlessLocked(() => {
      for (const [column, type] of Object.entries(COST_COLUMNS))
        if (!hasColumn(db.sqlite, 'sessions', column)) db.sqlite.exec(`ALTER TABLE sessions ADD ${column} ${type}`);
      const sql =
        'UPDATE sessions SET estimated_cost_usd = ifnull(estimated_cost_usd, 0) + ?, cost_status = ? WHERE id = ?';
      db.sqlite.prepare(sql).run(usd, status, id);
    });
    if (price) amount = (amount ?? 0) + usd;
    session.update({
      sessionUpdate: 'usage_update',
      size: 128_000,
      used: 9000 + session.conversation.messages.length * 100,
      ...(amount !== undefined && { cost: { amount, currency: 'USD' } }),
      _meta: { petasos: { turn: turns.getStore(), status } },
    });
  };
}

export const steps: Act = {
  names: ['live_output', 'cost'],
  scripts: {
    suite: (count = 12) => [
      { calls: [{ name: 'terminal', args: { command: suites(count).command } }] },
      { text: 'Every suite passes.' },
    ],
    flood: (megabytes = 10) => [
      { calls: [{ name: 'terminal', args: { command: flood(megabytes * FLOOD_ROUNDS_A_MB).command } }] },
      { text: 'The flood is over.' },
    ],
  },
  install(stage) {
    bookCalls(stage);
    stage.actOutTool(({ args }, toolCallId, stop) => {
      const rounds = Number(/\d+/.exec(String(args.command))?.[0]);
      const printer = [suites(rounds), flood(rounds)].find(({ command }) => command === args.command);
      return printer ? printLive(stage.session, toolCallId, printer, stop) : null;
    });
  },
};
