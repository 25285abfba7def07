import { AsyncLocalStorage } from 'node:async_hooks';
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasColumn } from '../later-schema.ts';
import type { Session } from '../session.ts';
import { textContent } from '../tools.ts';
import type { Act, Stage } from './stage.ts';

/** Dollars a token, as an endpoint lists them. The other models have no price. */
export const PRICES: Record<string, { prompt: number; completion: number } | undefined> = {
  scripted: { prompt: 3e-6, completion: 15e-6 },
};

const COST_COLUMNS = { estimated_cost_usd: 'REAL', actual_cost_usd: 'REAL', cost_status: 'TEXT' };

const suites = (count: number): string =>
  `for n in $(seq ${count}); do printf '\\033[32mok\\033[0m suite %s of ${count}\\n' $n; sleep 0.4; done`;

async function runSuites(session: Session, toolCallId: string, count: number, stop: AbortSignal): Promise<object> {
  const report = (sessionUpdate: string, text: string, more: object): void =>
    session.update({ sessionUpdate, toolCallId, content: textContent(text), ...more });
  report('tool_call', `$ ${suites(count)}`, { kind: 'execute', title: `terminal: ${suites(count).slice(0, 77)}...` });
  const lines: string[] = [];
  while (lines.length < count && !stop.aborted) {
    lines.push(`suite ${lines.length + 1} of ${count}`);
    const tail = lines.slice(-100).map((line) => `\u001b[32mok\u001b[0m ${line}\n`);
    report('tool_call_update', tail.join(''), { status: 'in_progress' });
    await Promise.allSettled([sleep(400, null, { signal: stop })]);
  }
  const output = lines.map((line) => `ok ${line}`).join('\n');
  if (stop.aborted) return { output: `${output}\n\n[Command interrupted]`, exit_code: 130 };
  report('tool_call_update', `terminal result\n- **output:** ${output}\n- **exit_code:** 0`, { status: 'completed' });
  return { output, exit_code: 0 };
}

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
      { calls: [{ name: 'terminal', args: { command: suites(count) } }] },
      { text: 'Every suite passes.' },
    ],
  },
  install(stage) {
    bookCalls(stage);
    stage.actOutTool(({ args }, toolCallId, stop) => {
      const count = Number(/\d+/.exec(String(args.command))?.[0]);
      return args.command === suites(count) ? runSuites(stage.session, toolCallId, count, stop) : null;
    });
  },
};
