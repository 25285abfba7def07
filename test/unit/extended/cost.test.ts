import { expect } from 'vitest';
import { describeExtended } from '../../support/extended';
import type { Headless } from '../../support/headless';

/** 1,000 tokens in and 50 out, at the prices of `scripted`. */
const CALL_USD = 0.00375;

const priced = (calls: number, ...more: string[]) => ({
  usd: expect.closeTo(calls * CALL_USD, 8),
  statuses: ['estimated', ...more],
});

const UNKNOWN = { usd: 0, statuses: ['unknown'] };

const turnCosts = ({ view }: Headless) => view.turns.map(({ cost }) => cost);

async function chatCost({ workspace, view }: Headless) {
  return (await workspace.context.hermes.history()).cost(view.sessionId!, new AbortController().signal);
}

/** From 0.19 Hermes also books the call that gives the chat its title. */
const titleUsd = ({ world }: Headless) =>
  world.query("SELECT 1 FROM sqlite_master WHERE name = 'session_model_usage'").length === 0
    ? 0
    : world.query<{ usd: number }>(
        "SELECT total(estimated_cost_usd) AS usd FROM session_model_usage WHERE task != ''",
      )[0]!.usd;

async function expectChatToCost(app: Headless, calls: number) {
  await expect
    .poll(async () => (await chatCost(app)).usd - titleUsd(app), { timeout: 60_000 })
    .toBeCloseTo(calls * CALL_USD, 8);
}

describeExtended((test) => {
  test('each turn costs its own calls, across a restart and a model with no price', async ({ world, open }) => {
    const first = await open();
    await first.ask('Hi', '#tools');
    expect(turnCosts(first)).toEqual([priced(1), priced(4)]);
    expect(world.model.calls()).toHaveLength(5);

    const app = await first.relaunch();
    await app.ask('Again');
    await app.chat.choose({ modelId: 'custom:scripted-large' });
    await app.ask('Larger');
    expect(turnCosts(app)).toEqual([priced(1), priced(4), priced(1), UNKNOWN]);
    expect(world.model.calls().slice(5)).toMatchObject([{ model: 'scripted' }, { model: 'scripted-large' }]);
    expect(app.view.session.context?.size).toBe(128_000);
    await expectChatToCost(app, 6);
    await expect.poll(async () => (await chatCost(app)).statuses).toEqual(['estimated', 'unknown']);
  });

  test('subagents that outlast their turn count for it and for the chat, once', async ({ world, open }) => {
    const app = await open();
    await app.ask('#delegate3', 'Meanwhile');
    // Two calls of the parent, and two of each subagent.
    await expect.poll(() => turnCosts(app)[0], { timeout: 120_000 }).toEqual(priced(6));
    await app.ask('Afterwards');
    const asked = (text: string) => app.view.turns.find(({ prompt }) => prompt?.text === text)?.cost;
    expect([asked('#delegate3'), asked('Meanwhile'), asked('Afterwards')]).toEqual([priced(6), priced(1), priced(1)]);
    await expect
      .poll(async () => ((await chatCost(app)).usd - titleUsd(app)) / CALL_USD - world.model.calls().length)
      .toBeCloseTo(0, 5);
    expect(turnCosts(await app.relaunch())[0]).toEqual(priced(6));
  });
});
