import { expect, test } from '../support/app.ts';

test('a running step shows its last lines, which a stop keeps; turns and the chat show their cost', async ({
  world,
  launch,
}) => {
  world.extend();
  const app = await launch();
  await app.send('#suite9000');
  const step = app.transcript.getByRole('group', { name: /^EXECUTE .*seq 9000/ });
  await expect(step).toContainText(/(ok suite (\d\d+|[3-9]) of 9000\s*){5}/);
  await expect(step).not.toContainText('suite 1 of');
  await expect(app.transcript.getByText('~$0.0038', { exact: true })).toBeVisible();
  await step.getByRole('button').press('Enter');
  await expect(step).toContainText('Output so farok suite 1 of 9000');
  await step.getByRole('button').first().press('Enter');
  await app.button('Stop').click();
  await expect(step).toContainText(/Stopped.*ok suite \d+ of 9000/);

  await app.ask('#delegate1', 'Two subagents have it.');
  // Two calls of its own, and two of each subagent.
  await expect(app.transcript.getByText(/^~\$0\.02[23]$/)).toHaveAttribute('title', /Estimated/);
  await expect(app.inspector.getByRole('region', { name: 'Usage' })).toContainText(/Cost~\$0\.0(26|3\d)Estimated/);
});

test('without the extension, a running step says why it has no output yet', async ({ launch }) => {
  const app = await launch();
  await app.send('#wait600');
  const step = app.card('EXECUTE sleep 600; echo waited');
  await step.getByRole('button').click();
  await expect(step).toContainText('Its output will show when it has ended. The Hermes command is a wrapper');
});
