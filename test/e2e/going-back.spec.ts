import { expect, test, type Window } from '../support/app.ts';
import { scrollToJob, seedJobs } from '../support/jobs.ts';
import type { World } from '../support/world.ts';

/** Opens a chat of 12 jobs, with another chat to turn to. */
async function openJobs(world: World, launch: () => Promise<Window>, steps: number) {
  seedJobs(world, 'Jobs', 12, steps);
  world.seed('Other', ['Hi', 'Hello'], { title: 'Other' });
  const app = await launch();
  await app.open('Jobs');
  await app.finished('End of Jobs');
  return app;
}

test('going back to a chat finds its place, its earlier pages and what was unfolded', async ({ world, launch }) => {
  const app = await openJobs(world, launch, 20);
  const turn = await scrollToJob(app, 'Job 4');
  await turn.getByRole('button', { name: /^Worked for/ }).click();
  await turn.getByText('make check-4-0').click();
  await expect(app.transcript).toContainText('job 4, step 0, line 149');
  // The view's top is now inside the step that is open.
  await app.transcript.evaluate((view) => view.scrollBy(0, 250));
  const step = app.transcript.getByText('make check-4-2', { exact: true });
  await expect(app.button('Jump to latest')).toBeVisible();
  const place = await step.boundingBox();

  await app.open('Other');
  await app.finished('Hello');
  await app.open('Jobs');

  await expect(app.transcript).toContainText('job 4, step 0, line 149');
  await expect.poll(() => step.boundingBox()).toEqual(place);
  await app.button('Jump to latest').click();
  await expect(app.transcript.getByText('End of Jobs')).toBeInViewport();
  expect(world.received('session/load')).toEqual([]);
});

test('going back to a chat that is working finds its place too', async ({ world, launch }) => {
  const app = await openJobs(world, launch, 4);
  await app.send('#wait600');
  await expect(app.transcript).toContainText('sleep 600');
  const prompt = (await scrollToJob(app, 'Job 6')).getByText('Job 6', { exact: true });
  await expect(app.button('Jump to latest')).toBeVisible();
  const place = await prompt.boundingBox();

  await app.open('Other');
  await app.finished('Hello');
  await app.open('Jobs');

  await expect(app.button('Jump to latest')).toBeVisible();
  await expect.poll(() => prompt.boundingBox()).toEqual(place);
});

test('a chat with a reply that came while it was left opens at that reply', async ({ world, launch }) => {
  const app = await openJobs(world, launch, 4);
  await scrollToJob(app, 'Job 6');
  await app.open('Other');
  await app.finished('Hello');

  world.db.append('Jobs', { role: 'user', content: 'More' });
  world.db.append('Jobs', { role: 'assistant', content: 'From elsewhere' });
  await expect(app.row('Jobs')).toContainText('Unread');
  await app.open('Jobs');

  await expect(app.transcript.getByText('From elsewhere')).toBeInViewport();
});

test('going back draws the rows in view within the click, and the others and the inspector later', async ({
  world,
  launch,
}) => {
  const app = await openJobs(world, launch, 4);
  await scrollToJob(app, 'Job 6');
  await expect(app.button('Jump to latest')).toBeVisible();
  await app.open('Other');
  await app.finished('Hello');

  const first = await app
    .row('Jobs')
    .getByRole('button')
    .first()
    .evaluate(async (row: HTMLElement) => {
      row.click();
      await new Promise((resolve) =>
        new MutationObserver(resolve).observe(document.body, { childList: true, subtree: true }),
      );
      const { top, bottom } = document.querySelector('[role=log]')!.getBoundingClientRect();
      const boxes = [...document.querySelectorAll('[data-row]')].map((each) => each.getBoundingClientRect());
      const isFilled = boxes[0]!.top <= top && boxes.at(-1)!.bottom >= bottom;
      return {
        isFilled,
        outline: document.querySelectorAll('.outline-entry').length,
        rows: boxes.length,
        unseen: boxes.filter((box) => box.bottom < top || box.top > bottom).length,
      };
    });

  expect(first).toMatchObject({ isFilled: true, unseen: 0, outline: 0 });
  await expect(app.transcript.locator('[data-row]')).toHaveCount(first.rows + 4);
  await expect(app.inspector.locator('.outline-entry')).toHaveCount(12);
});
