import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from '../support/app.ts';
import { ROOT } from '../support/world.ts';
import { dataArgument, launchBefore, timeToKey } from './launching.ts';
import { medians, report, timeToOpen } from './measure.ts';
import { seedYear } from './year.ts';

const SETTLE_MS = 1000;

const OPENED = ['Chat 1', 'Chat 2', 'Chat 3', 'Chat 4', 'Chat 5'];

test('a year of our own store', async ({ world, launch }) => {
  seedYear(world, 'year');
  for (const data of ['empty', 'year']) await launchBefore(world, ROOT, data);
  const launches = await medians(async () => ({
    empty: await timeToKey(world, ROOT, 'empty'),
    year: await timeToKey(world, ROOT, 'year'),
  }));
  report('Launch with a year of our own store', launches.year, 'ms', 1.1, launches.empty);

  const meanToOpen = async (data: string) => {
    const app = await launch({ args: [dataArgument(world, data)] });
    await app.ready();
    await timeToOpen(app, 'Chat 0');
    let sum = 0;
    for (const title of OPENED) {
      await sleep(SETTLE_MS);
      sum += await timeToOpen(app, title);
    }
    // Only our store knows what a turn changed, and a record that missed its rows would show a second time.
    await expect(app.button('Review').first()).toBeVisible({ visible: data === 'year' });
    await expect(app.transcript.getByText(`End of ${OPENED.at(-1)}`)).toHaveCount(1);
    await app.quit();
    return sum / OPENED.length;
  };
  const opens = await medians(async () => ({ empty: await meanToOpen('empty'), year: await meanToOpen('year') }));
  report('Open a chat with a year of our own store', opens.year, 'ms', 1.1, opens.empty);
});
