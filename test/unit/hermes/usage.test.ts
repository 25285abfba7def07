import { expect, onTestFinished, vi } from 'vitest';
import type { Hermes } from '#main/hermes/hermes';
import { openState } from '#main/hermes/history/open-state';
import { readUsage } from '#main/hermes/history/usage';
import { describeCost } from '#shared/cost';
import { dayStarts, type NamedSpending, tokensOf } from '#shared/usage';
import { signal } from '../../support/unit';
import { type LaterDb, reply, test, user } from './later-db';

const COUNTS =
  'input_tokens, output_tokens, cache_read_tokens, cache_write_tokens, estimated_cost_usd, actual_cost_usd, cost_status';

/** Noon on that day of June 2026, in seconds. The reports cover the 10th to the 12th. */
const june = (day: number, minute = 0) => new Date(2026, 5, day, 12, minute).getTime() / 1000;

const report = async (hermes: Hermes, days = dayStarts(3, new Date(june(12) * 1000))) =>
  readUsage(await openState(hermes), days, signal);

function addCounts({ sqlite }: LaterDb, { byModel = false } = {}) {
  for (const column of COUNTS.split(', ')) sqlite.exec(`ALTER TABLE sessions ADD ${column}`);
  if (byModel)
    sqlite.exec(`CREATE TABLE session_model_usage (session_id, model, task, first_seen, last_seen, ${COUNTS})`);
}

const spent = (input_tokens: number, estimated_cost_usd = 0, cost_status: string | null = 'estimated') => ({
  input_tokens,
  estimated_cost_usd,
  cost_status,
});

const repliesAt = (...times: number[]) =>
  times.flatMap((timestamp) => [user('Hi', { timestamp: timestamp - 1 }), reply('Ho', { timestamp })]);

const lines = (rows: NamedSpending[]) =>
  rows.map((row) => `${row.name} ${tokensOf(row)} ${describeCost(row.cost)?.value}`);

test('with no database there is no usage', async ({ hermes }) => {
  const { chatCount, days, total } = await report(hermes);
  expect([chatCount, days.map(tokensOf), describeCost(total.cost)]).toEqual([0, [0, 0, 0], null]);
});

test('billed, estimated, included and unpriced calls are told apart, and cached tokens count', async ({
  db,
  hermes,
}) => {
  addCounts(db);
  const chat = (model: string, source: string, counts: object) =>
    db.chat(model, [], { model, source, started_at: june(11), ...counts });
  chat('billed', 'acp', { ...spent(1, 9, 'actual'), actual_cost_usd: 2 });
  chat('listed', 'cli', { ...spent(10, 1), output_tokens: 20, cache_read_tokens: 30, cache_write_tokens: 40 });
  chat('local', 'cli', spent(1000, 0, 'unknown'));
  chat('plan', 'telegram', spent(500, 0, 'included'));
  chat('unused', 'acp', {});
  const { models, sources, total, chatCount } = await report(hermes);
  expect(lines(models)).toEqual(['billed 1 $2.00', 'listed 100 ~$1.00', 'local 1000 Unknown', 'plan 500 Included']);
  expect(lines(sources)).toEqual(['acp 1 $2.00', 'cli 1100 At least ~$1.00', 'telegram 500 Included']);
  expect([total, chatCount]).toMatchObject([{ input: 1511, cached: 70, output: 20, cost: { usd: 3 } }, 4]);
});

test('a chain and its subagents count once, under their chat and its source, and a branch under its own', async ({
  db,
  hermes,
  history,
}) => {
  addCounts(db);
  const started_at = june(11);
  const under = (parent_session_id: string) => ({ parent_session_id, source: 'subagent', started_at });
  const compressed = { end_reason: 'compression', ended_at: june(10) };
  db.chat('root', [], { ...spent(1, 1), ...compressed, source: 'cli', started_at: june(10), title: 'Long' });
  db.chat('tip', [], { ...spent(2, 2), parent_session_id: 'root', source: 'cli', started_at });
  db.chat('helper', [], { ...spent(4, 4), ...under('tip') });
  db.chat('nested', [], { ...spent(8, 8), ...under('helper') });
  db.chat('branch', [], {
    ...spent(16, 16),
    parent_session_id: 'tip',
    model_config: '{"_branched_from":"tip"}',
    started_at,
  });
  db.chat('orphan', [], { ...spent(32, 32), ...under('deleted') });
  const { costliest, sources, total } = await report(hermes);
  expect(costliest.map(({ chat, cost }) => [chat.sessionId, cost.usd])).toEqual([
    ['orphan', 32],
    ['branch', 16],
    ['root', 15],
  ]);
  expect(lines(sources)).toEqual(['subagent 32 ~$32.00', 'acp 16 ~$16.00', 'cli 15 ~$15.00']);
  expect([tokensOf(total), costliest[2]?.chat.title]).toEqual([63, 'Long']);
  expect(costliest[2]?.cost).toEqual(await history.cost('root', signal));
});

test("a model's rows split a session, side calls add to it, and older counts are not lost", async ({ db, hermes }) => {
  addCounts(db, { byModel: true });
  const use = (model: string, task: string, day: number, counts: object) =>
    db.insert('session_model_usage', {
      session_id: 'chat',
      model,
      task,
      first_seen: june(day),
      last_seen: june(day),
      ...counts,
    });
  db.chat('chat', repliesAt(june(10), june(11)), {
    ...spent(1110, 0.1 + 0.2 + 1),
    model: 'old',
    started_at: june(10, -1),
  });
  use('big', '', 10, spent(100, 0.3));
  use('plan', '', 11, spent(10, 0, 'included'));
  use('plan', 'title_generation', 11, spent(1, 0, null));
  use('eyes', 'vision', 12, spent(5, 0, null));
  const { models, days } = await report(hermes);
  expect(lines(models)).toEqual(['old 1000 ~$1.00', 'big 100 ~$0.30', 'plan 11 Included', 'eyes 5 Unknown']);
  expect(days.map(tokensOf)).toEqual([600, 511, 5]);
});

test('a chat that spans days is shared out by its replies, without those that it copied', async ({ db, hermes }) => {
  addCounts(db);
  db.chat('long', repliesAt(june(1), june(10), june(12), june(12, 1)), { ...spent(400, 4), started_at: june(1, -1) });
  db.compact('long', 0, 2, user('Earlier.', { timestamp: june(12, 2) }));
  db.chat('fork', repliesAt(june(1), june(10), june(11, 1)), { ...spent(7), started_at: june(11) });
  db.chat('past', repliesAt(june(9)), { ...spent(9000, 90), started_at: june(9, -1) });
  const { days, total, chatCount } = await report(hermes);
  expect([days.map(tokensOf), total.cost.usd, chatCount]).toEqual([[100, 7, 200], 3, 2]);
});

test.for([
  ['Europe/Berlin', 2, 29, 23],
  ['America/New_York', 10, 1, 25],
  ['Australia/Lord_Howe', 9, 4, 23.5],
  ['Asia/Kathmandu', 5, 10, 24],
] as const)(
  'in %s, days turn at local midnight, also where the clocks change',
  async ([zone, month, date, hours], { db, hermes }) => {
    vi.stubEnv('TZ', zone);
    onTestFinished(() => void vi.unstubAllEnvs());
    addCounts(db);
    const starts = dayStarts(3, new Date(2026, month, date + 1, 9));
    const [, from = 0, until = 0] = starts.map((start) => start / 1000);
    expect((until - from) / 3600).toBe(hours);
    db.chat('night', repliesAt(from - 1, from, until - 1, until), { ...spent(4), started_at: from - 60 });
    expect((await report(hermes, starts)).days.map(tokensOf)).toEqual([1, 2, 1]);
  },
);
