import { expect } from 'vitest';
import { describeCost } from '#shared/cost';
import { describeExtended } from '../../support/extended';
import { signal } from '../../support/unit';

describeExtended((test) => {
  test('a turn that is stopped in the middle of a call costs at least its earlier calls', async ({ model, open }) => {
    const app = await open();
    app.send('#waitslow');
    await app.untilSaid('w1');
    app.chat.command({ type: 'stop' });
    await app.atRest();
    expect(model.requests).toHaveLength(2);
    expect(app.view.turns[0]?.cost).toEqual({ usd: expect.closeTo(0.00375, 8), statuses: ['estimated', 'unknown'] });
  });

  test('without the extension only the chat has a cost', async ({ model, open }) => {
    const app = await open({ settings: { useExtension: false } });
    await app.ask('#tools');
    expect([model.requests.length, app.view.turns[0]?.cost]).toEqual([4, undefined]);
    const history = await app.workspace.context.hermes.history();
    // From 0.19 the call for the chat's title is booked too.
    const shown = async () => describeCost(await history.cost(app.view.sessionId!, signal))?.value;
    await expect.poll(shown).toMatch(/^~\$0\.01[59]$/);
  });
});
