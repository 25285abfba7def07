import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Locator } from '@playwright/test';
import { runnerImport } from 'vite';
import { alias } from '../../aliases.ts';
import { expect, test, type Window } from '../support/app.ts';
import { scrollToJob, seedJobs } from '../support/jobs.ts';
import type * as WatchedJobs from '../support/watched-jobs.ts';
import { ROOT } from '../support/world.ts';
import { medians, report, seedChat, timeToOpen } from './measure.ts';

/** Long enough for the reads that follow an opening to end. */
const PAUSE_MS = 1500;

/** How long a finger holds the button down. */
const PRESS_MS = 80;

/** From the release of a real click until the end of the first frame that has `wanted` in the transcript. */
async function timeToPaint({ page, transcript }: Window, target: Locator, wanted: string) {
  await expect(transcript).not.toContainText(wanted);
  const { x, y, width, height } = (await target.boundingBox())!;
  await page.mouse.move(x + width / 2, y + height / 2);
  const timing = await page.evaluateHandle((words) => {
    const time = async () => {
      const click = await new Promise<Event>((resolve) => addEventListener('click', resolve, { capture: true }));
      do await new Promise(requestAnimationFrame);
      while (!document.querySelector('[role=log]')?.textContent.includes(words));
      // A timer would also wait for the work that follows the frame.
      return scheduler.postTask(() => performance.now() - click.timeStamp, { priority: 'user-blocking' });
    };
    return { ms: time() };
  }, wanted);
  await page.mouse.down();
  await sleep(PRESS_MS);
  await page.mouse.up();
  return timing.evaluate(({ ms }) => ms);
}

test('opening a chat of long jobs', async ({ world, launch }) => {
  const { module } = await runnerImport<typeof WatchedJobs>(join(ROOT, 'test/support/watched-jobs.ts'), {
    resolve: { alias },
  });
  for (const title of ['Warm', 'Short']) seedChat(world, title, 20);
  seedJobs(world, 'Stored', 50, 200);
  mkdirSync(join(world.home, 'data'));
  module.recordJobs(join(world.home, 'data/petasos.db'), 'Watched', seedJobs(world, 'Watched', 50, 200));

  for (const [title, whose] of Object.entries({ Stored: 'from Hermes’s rows', Watched: 'that Petasos watched' })) {
    const found = await medians(async () => {
      const app = await launch();
      const open = async (name: string) => (await sleep(PAUSE_MS), timeToOpen(app, name));
      await app.ready();
      await open('Warm');
      const short = await open('Short');
      const long = await open(title);
      await sleep(PAUSE_MS);
      // Only a record has an id of ours.
      await expect(app.transcript.locator('[data-turn^="Watched"]').first()).toHaveCount(title === 'Watched' ? 1 : 0);
      const unfold = await timeToPaint(app, app.fold, 'make check-49-0');
      await app.quit();
      return { short, long, unfold };
    });
    report(`Open 50 turns of 200 steps, ${whose}`, found.long, 'ms', 1.5, found.short);
    report('Unfold one of them', found.unfold, 'ms', 100);
  }
});

test('going back to a chat', async ({ world, launch }) => {
  seedJobs(world, 'Jobs', 1000, 4);
  seedChat(world, 'Other', 200);
  const found = await medians(async () => {
    const app = await launch();
    await app.ready();
    await timeToOpen(app, 'Jobs');
    // Job 950 is on the third page from the end.
    await (await scrollToJob(app, 'Job 950')).locator('.work-line').click();
    await sleep(PAUSE_MS);
    const step = app.transcript.getByText('make check-950-0');
    const place = await step.boundingBox();

    await timeToOpen(app, 'Other');
    await sleep(PAUSE_MS);
    const back = await timeToPaint(app, app.row('Jobs'), 'make check-950-0');
    expect(await step.boundingBox()).toEqual(place);
    await app.quit();
    return { back };
  });
  report('Go back to a chat seen a moment ago', found.back, 'ms', 50);
});
