import { join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { completeTurn } from '#main/chat/timeline/complete-turn';
import { LocalHost } from '#main/host/local/local-host';
import { TurnRecords } from '#main/store/turn-records';
import { diffChat } from '#shared/chat-patch';
import { type ToolCall, toolCalls, type Turn } from '#shared/transcript/model';
import { Headless } from '../../support/headless';
import { seedJobs } from '../../support/jobs';
import { test } from '../../support/unit';
import { recordJobs } from '../../support/watched-jobs';
import type { World } from '../../support/world';

/** Opens a chat of six long jobs that the app has watched, and counts what that reads. */
async function openJobs(world: World) {
  recordJobs(join(world.home, 'petasos.db'), 'jobs', seedJobs(world, 'jobs', 6, 200));
  const pages = vi.spyOn(TurnRecords.prototype, 'page');
  const queries = vi.spyOn(LocalHost.prototype, 'query');
  onTestFinished(() => void vi.restoreAllMocks());
  const app = new Headless(world, { chatId: 'jobs' });
  await app.chat.timeline.idle();
  return {
    app,
    statements: () => queries.mock.calls.flatMap(([, all]) => all),
    recordsRead: () => pages.mock.results.flatMap(({ value }) => value.records).length,
    queriesWith: (words: string) => queries.mock.calls.filter(([, all]) => JSON.stringify(all).includes(words)).length,
  };
}

test('opening a chat of long jobs reads one record, its rows once, and its steps in two batches', async ({ world }) => {
  const { app, recordsRead, queriesWith } = await openJobs(world);

  expect(app.view.turns.map(({ prompt }) => prompt?.text)).toEqual(['Job 5']);
  expect(toolCalls(app.view.turns[0]!).filter(({ result }) => result)).toHaveLength(200);
  expect([recordsRead(), queriesWith('AS anchored'), queriesWith('AS steered')]).toEqual([1, 1, 2]);
});

test("a page of rows costs one sort of the chat's ids", async ({ world }) => {
  const { statements } = await openJobs(world);
  const page = statements().filter(({ sql }) => /AS (anchored|finishReason)/.test(sql));
  const plan = page.flatMap(({ sql, params = [] }) =>
    world.query<{ detail: string }>(`EXPLAIN QUERY PLAN ${sql}`, ...params),
  );
  expect(plan.filter(({ detail }) => /^(CO-ROUTINE|MATERIALIZE) ordered/.test(detail))).toHaveLength(1);
});

test('each earlier page of such a chat brings a turn, as it was watched', async ({ world }) => {
  const { app } = await openJobs(world);
  for (let shown = 2; shown <= 6; shown++) {
    await app.chat.timeline.loadEarlier();
    expect(app.view.turns.length).toBeGreaterThanOrEqual(shown);
  }
  expect(app.view.history.hasEarlier).toBe(false);
  expect(app.view.turns.map((turn) => toolCalls(turn)[0]?.id)).toEqual(Array(6).fill('live-0'));
});

test('long jobs whose rows Hermes has erased are still reached, a page at a time', async ({ world }) => {
  const jobs = seedJobs(world, 'jobs', 3, 200);
  recordJobs(join(world.home, 'petasos.db'), 'jobs', jobs);
  world.db.sqlite.prepare('DELETE FROM messages WHERE timestamp < ?').run(jobs[2]!.at / 1000);
  const app = new Headless(world, { chatId: 'jobs' });
  const shown = [];
  await app.chat.timeline.idle();
  while (app.view.history.hasEarlier && shown.length < 5) {
    await app.chat.timeline.loadEarlier();
    shown.push(app.view.turns.length);
  }
  expect(shown).toEqual([2, 3]);
});

test('a watched turn to which its rows add nothing is not sent to the page again', async ({ world }) => {
  const earlier = new Headless(world);
  await earlier.ask('One', 'Two');
  await earlier.quit();
  const app = new Headless(world, { chatId: earlier.chat.id });
  const fromRecords = app.view;
  expect([fromRecords.turns.length, app.chat.timeline.storedTurns.length]).toEqual([2, 0]);

  await app.chat.timeline.idle();
  expect(app.chat.timeline.storedTurns).toHaveLength(2);
  expect(diffChat(fromRecords, app.view).turns).toBeUndefined();
});

test('pairing the calls of a turn with their rows looks at each no more often in a longer turn', () => {
  const looksForEach = (steps: number) => {
    let looks = 0;
    const turnOf = (side: string): Turn => {
      const parts = Array.from({ length: steps }, (_, index): ToolCall => {
        const call = { type: 'tool', id: `${side}-${index}`, kind: 'read', title: `${index}`, status: 'done' } as const;
        return new Proxy(call, { get: (target, name) => (looks++, Reflect.get(target, name)) });
      });
      return { id: side, prompt: { text: 'Go' }, parts, outcome: { type: 'done' }, startedAt: 0 };
    };
    completeTurn(turnOf('live'), turnOf('stored'));
    return looks / steps;
  };
  expect(looksForEach(1000)).toBeLessThan(looksForEach(10) * 1.2);
});
