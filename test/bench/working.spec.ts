import { expect, test } from '../support/app.ts';
import { paneOf } from '../support/split.ts';
import { medians, report, seedChat, untilShown, watchThread } from './measure.ts';
import { timeTyping } from './typing.ts';

type Reading = Awaited<ReturnType<Awaited<ReturnType<typeof watchThread>>>>;

const percentBusy = (start: Reading, end: Reading) => ((end.busy - start.busy) / (end.at - start.at)) * 100;

for (const look of ['folded', 'unfolded']) {
  test(`the main thread during a job of 1,000 steps, ${look}`, async ({ world, launch }) => {
    world.faults({ noModelLog: true });
    const found = await medians(async () => {
      const app = await launch();
      const read = await watchThread(app.page);
      await app.send('#many1000');
      await untilShown(app.page, 'earlier steps');
      if (look === 'unfolded') {
        await app.button(/^\d+ earlier steps/).press('Enter');
        await app.button('Jump to latest').click();
      }
      const start = await read();
      // Only a view that follows the job shows this step.
      await untilShown(app.page, 'command 9\\d\\d, row');
      await untilShown(app.page, 'Every command has run');
      const end = await read();
      if (look === 'folded') await expect(app.fold).toContainText('1000 steps');
      else await expect(app.card('command 1000, row')).toBeInViewport();
      await app.quit();
      return { busy: percentBusy(start, end) };
    });
    report(`Main thread busy during #many1000, ${look}`, found.busy, '%', 25);
  });
}

test('the main thread while a command prints 10 MB', async ({ world, launch }) => {
  world.extend();
  const found = await medians(async () => {
    const app = await launch();
    const read = await watchThread(app.page);
    await app.send('#flood10');
    // Opened, the step shows all the output that it is sent, and not just five lines.
    await app.card('seq').getByRole('button').click();
    await untilShown(app.page, 'Output so far[^]*round 00\\d');
    const start = await read();
    await untilShown(app.page, 'round 02\\d');
    await untilShown(app.page, 'The flood is over');
    const end = await read();
    await app.quit();
    return { busy: percentBusy(start, end) };
  });
  report('Main thread busy while a command prints 10 MB', found.busy, '%', 25);
});

test('typing with two chats in view and four more working', async ({ world, launch }) => {
  world.faults({ noModelLog: true });
  const titles = ['First', 'Second', 'Third', 'Fourth', 'Left', 'Right'];
  for (const title of titles) seedChat(world, title, 200);
  const app = await launch();
  const panes = [paneOf(app, 'Left'), paneOf(app, 'Right')];
  for (const [index, title] of titles.entries()) {
    await (title === 'Right' ? app.rowMenu(title, 'Open beside') : app.open(title));
    const pane = app.page.locator('[data-focused=true]').filter({ hasText: `End of ${title}` });
    await pane.getByRole('textbox', { name: 'Message' }).fill(index % 2 === 0 ? '#many3000' : '#long2000');
    await app.page.keyboard.press('Enter');
    await expect(app.row(title)).toContainText('Working');
  }
  await expect(panes[0]!.transcript).toContainText('earlier steps');
  await expect(panes[1]!.transcript).toContainText('Part');
  const lastShown = () =>
    Promise.all(panes.map(({ transcript }) => transcript.locator('[data-item]').last().getAttribute('data-item')));
  const found = await medians(async () => {
    const before = await lastShown();
    const typing = await timeTyping(app.page);
    (await lastShown()).forEach((item, index) => expect(item).not.toBe(before[index]));
    return typing;
  });
  for (const title of titles) await expect(app.row(title)).toContainText('Working');
  for (const { transcript } of panes) await expect(transcript).toBeInViewport();
  report('Key to paint with two chats in view and four more working, p95', found.key, 'ms', 33);
  report('Longest task meanwhile (0 is under 50)', found.longest, 'ms', 100);
});
