import { test, type Window } from '../support/app.ts';
import { medians, report, seedChat, timeToOpen, untilShown, watchThread } from './measure.ts';
import { timeTyping } from './typing.ts';

async function busyWhileStreaming(app: Window) {
  const read = await watchThread(app.page);
  await app.send('#long100');
  await untilShown(app.page, 'Part \\d\\D');
  const start = await read();
  await untilShown(app.page, 'Part 99');
  const end = await read();
  await app.finished('THE END');
  return ((end.busy - start.busy) / (end.at - start.at)) * 100;
}

test('the main thread while a reply streams', async ({ world, launch }) => {
  const found = await medians(async (run) => {
    seedChat(world, `Long ${run}`, 10_000);
    const app = await launch();
    const empty = await busyWhileStreaming(app);
    await timeToOpen(app, `Long ${run}`);
    const long = await busyWhileStreaming(app);
    await app.quit();
    return { empty, long };
  });
  report('Main thread busy while #long100 streams', found.empty, '%', 25);
  report('The same in a 10,000-message chat', found.long, '%', 1.2, found.empty);
});

for (const [prompt, firstTenthOver, lastTenthBegun] of [
  ['#long1000', 'Part 1\\d\\d', 'Part 9\\d\\d'],
  ['#code5000', 'v[5-9]\\d\\d ', 'v4[5-9]\\d\\d '],
] as const) {
  test(`the cost of a chunk late in ${prompt}`, async ({ launch }) => {
    const found = await medians(async () => {
      const app = await launch();
      const read = await watchThread(app.page);
      const costUntil = async (pattern: string) => {
        const start = await read();
        await untilShown(app.page, pattern);
        return (await read()).busy - start.busy;
      };
      await app.ready();
      await app.send(prompt);
      const first = await costUntil(firstTenthOver);
      await untilShown(app.page, lastTenthBegun);
      const last = await costUntil('THE END');
      await app.quit();
      return { first, last };
    });
    report(`${prompt}: main thread in the last tenth`, found.last, 'ms', 1.5, found.first);
  });
}

test('typing while a reply streams', async ({ world, launch }) => {
  seedChat(world, 'Long', 2000);
  const app = await launch();
  await timeToOpen(app, 'Long');
  await app.send('#long1000');
  await untilShown(app.page, 'Part 5');
  const found = await medians(() => timeTyping(app.page));
  report('Key to paint while streaming, p95', found.key, 'ms', 50);
  report('Longest task meanwhile (0 is under 50)', found.longest, 'ms', 100);
});
