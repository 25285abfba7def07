import { expect, test } from '../support/app.ts';
import { scrollToJob, seedJobs } from '../support/jobs.ts';

test('going back to a chat finds its place, its earlier pages and what was unfolded', async ({ world, launch }) => {
  seedJobs(world, 'Jobs', 12, 20);
  world.seed('Other', ['Hi', 'Hello'], { title: 'Other' });
  const app = await launch();
  await app.open('Jobs');
  await app.finished('End of Jobs');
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

test('a chat with a reply that came while it was left opens at that reply', async ({ world, launch }) => {
  seedJobs(world, 'Jobs', 12, 4);
  world.seed('Other', ['Hi', 'Hello'], { title: 'Other' });
  const app = await launch();
  await app.open('Jobs');
  await app.finished('End of Jobs');
  await scrollToJob(app, 'Job 6');
  await app.open('Other');
  await app.finished('Hello');

  world.db.append('Jobs', { role: 'user', content: 'More' });
  world.db.append('Jobs', { role: 'assistant', content: 'From elsewhere' });
  await expect(app.row('Jobs')).toContainText('Unread');
  await app.open('Jobs');

  await expect(app.transcript.getByText('From elsewhere')).toBeInViewport();
});
