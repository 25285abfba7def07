import { expect } from 'vitest';
import { CostReader } from '#main/hermes/acp/cost-reader';
import { type CostStatus, describeCost } from '#shared/cost';
import { signal } from '../../support/unit';
import { type LaterDb, test } from './later-db';

test.for<[number, CostStatus[], string | undefined]>([
  [0, [], undefined],
  [0, ['unknown'], 'Cost unknown'],
  [0, ['included'], 'Included in subscription'],
  [0, ['included', 'unknown'], 'Cost unknown'],
  [0, ['estimated'], '~$0.00'],
  [0.000042, ['estimated'], '~$0.000042'],
  [0.41, ['actual'], '$0.41'],
  [1234.5, ['estimated', 'unknown'], 'At least ~$1,234.50'],
  [0.41, ['estimated', 'included'], '~$0.41 + subscription'],
])('%d dollars that are %j read as %s', ([usd, statuses, label]) => {
  expect(describeCost({ usd, statuses })?.label).toBe(label);
});

test("any agent's running total is read as what it added, without a loaded session's past", () => {
  const added = (wasLoaded: boolean, currency = 'USD') => {
    const reader = new CostReader();
    return [2, 2, 5].map(
      (amount) =>
        reader.read({ sessionUpdate: 'usage_update', used: 1, size: 9, cost: { amount, currency } }, wasLoaded)?.cost
          .usd,
    );
  };
  expect(added(false)).toEqual([2, undefined, 3]);
  expect(added(true)).toEqual([undefined, undefined, 3]);
  expect(added(false, 'EUR')).toEqual([undefined, undefined, undefined]);
});

function addCosts({ sqlite }: LaterDb) {
  for (const column of ['input_tokens', 'estimated_cost_usd', 'actual_cost_usd', 'cost_status'])
    sqlite.exec(`ALTER TABLE sessions ADD ${column}`);
  sqlite.exec(
    'CREATE TABLE session_model_usage (session_id, model, task, estimated_cost_usd, actual_cost_usd, cost_status)',
  );
}

const spent = (estimated_cost_usd: number, cost_status: string | null = 'estimated') => ({
  estimated_cost_usd,
  cost_status,
});

test("a chat's cost takes in its chain and subagents at any depth, and no branch", async ({ db, history }) => {
  addCosts(db);
  const subagent = (parent_session_id: string) => ({ parent_session_id, source: 'subagent' });
  db.chat('root', ['Hi', 'Ho'], { ...spent(1), end_reason: 'compression', ended_at: 1 });
  db.chat('tip', ['Hi', 'Ho'], { ...spent(9, 'actual'), actual_cost_usd: 2, parent_session_id: 'root' });
  db.chat('early', [], { ...spent(4), ...subagent('root') });
  db.chat('late', [], { ...spent(8), ...subagent('tip') });
  db.chat('nested', [], { ...spent(16), ...subagent('late') });
  db.chat('unstarted', [], subagent('tip'));
  db.chat('branch', [], { ...spent(32), parent_session_id: 'tip', model_config: '{"_branched_from":"tip"}' });
  const whole = { usd: 31, statuses: ['actual', 'estimated'] };
  expect([await history.cost('root', signal), await history.cost('tip', signal)]).toEqual([whole, whole]);
  expect([(await history.cost('late', signal)).usd, (await history.cost('branch', signal)).usd]).toEqual([24, 32]);
});

test('side calls add to it, and a model with no price makes it a lower bound', async ({ db, history }) => {
  addCosts(db);
  const use = (session_id: string, model: string, task: string, cost: ReturnType<typeof spent>) =>
    db.insert('session_model_usage', { session_id, model, task, ...cost });
  db.chat('switched', [], spent(1));
  use('switched', 'local', '', spent(0, 'unknown'));
  use('switched', 'priced', '', spent(1));
  use('switched', 'priced', 'compression', spent(2, null));
  db.chat('plan', [], spent(0, 'included'));
  use('plan', 'codex', '', spent(0, 'included'));
  use('plan', 'codex', 'title_generation', spent(0, null));
  db.chat('unpriced', [], spent(0, 'unknown'));
  db.chat('unpriced last', [], spent(1, 'unknown'));
  db.chat('blank', []);
  const shown = async (id: string) => describeCost(await history.cost(id, signal))?.value;
  expect(await Promise.all(['switched', 'plan', 'unpriced', 'unpriced last', 'blank', 'gone'].map(shown))).toEqual([
    'At least ~$3.00',
    'Included',
    'Unknown',
    'At least ~$1.00',
    undefined,
    undefined,
  ]);
});
