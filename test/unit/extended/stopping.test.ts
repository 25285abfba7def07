import { expect } from 'vitest';
import { choose, lastResult, nextQuestion, nextRequest, PATIENTLY, stop } from '../../support/asking';
import { describeExtended } from '../../support/extended';

describeExtended((test) => {
  test('Stop needs no restart wherever it lands, and the next prompt reaches the model alone', async ({
    world,
    open,
  }) => {
    const app = await open();
    const [agent] = world.agents();
    const moments: Record<string, () => Promise<unknown>> = {
      '#silent': () => expect.poll(() => world.model.prompts(), PATIENTLY).toContain('#silent'),
      '#slow2000': () => app.untilSaid('w3'),
      '#wait600': () => app.untilToolRuns(),
      '#risky': () => nextRequest(app),
      '#edit': () => nextRequest(app),
      '#ask': () => nextQuestion(app),
    };
    for (const [index, [prompt, isUnderWay]] of Object.entries(moments).entries()) {
      app.send(prompt);
      await isUnderWay();
      await stop(app);
      expect([app.view.requests, app.view.questions]).toEqual([[], []]);
      await app.ask(`Next ${index}`);
      expect(world.model.lastSeen().at(-1)).toBe(`user: Next ${index}`);
      expect(app.lines.slice(-2)).toEqual([
        expect.stringMatching(`^${prompt} →( w0.*)? \\(stopped\\)$`),
        `Next ${index} → You said: Next ${index}`,
      ]);
    }
    expect(world.agents()[0]?.pid).toBe(agent!.pid);
    expect(world.read('project/notes.txt')).toBe('alpha\nbeta\ngamma\n');

    const { lines } = app;
    const again = await app.relaunch();
    await again.ask('Last');
    expect(again.lines).toEqual([...lines, 'Last → You said: Last']);
    expect(world.model.lastSeen().filter((message) => message.startsWith('user: '))).toEqual(
      again.view.turns.map(({ prompt }) => `user: ${prompt?.text}`),
    );
  });

  test('a request for a command or an edit has no limit', async ({ world, open }) => {
    const app = await open();
    app.send('#risky');
    expect(await choose(app, 'allow_once')).toMatchObject({ subject: 'rm -rf ./build', expiresAt: null });
    await app.atRest();
    expect(lastResult(world)).toMatch(/"exit_code": ?0/);

    app.send('#edit');
    expect(await choose(app, 'deny')).toMatchObject({ kind: 'edit', expiresAt: null });
    await choose(app, 'deny');
    await app.atRest();
    expect(lastResult(world)).toContain('Edit approval denied');
  });
});
