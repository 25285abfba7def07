import { expect } from '../support/app.ts';
import { test } from './real.ts';

test.use({ extended: true });

test('a prompt is edited, asked again and forked, after a turn that was stopped in a tool', async ({
  world,
  launch,
}) => {
  const app = await launch();
  await app.ask('One', 'You said: One');
  await app.send('Hold #wait60');
  await expect(app.card('EXECUTE sleep')).toBeVisible();
  await app.button('Stop').click();
  await app.ask('Three', 'You said: Three');
  await app.button('Edit and resend').nth(1).click();
  await expect(app.main).toContainText('Sending removes 2 turns');
  await app.page.screenshot({ path: test.info().outputPath('editing.png') });
  await app.ask('Two', 'You said: Two');
  await app.button('Ask again').click();
  await expect.poll(() => world.model.prompts().slice(-3)).toEqual(['Three', 'Two', 'Two']);
  expect(world.model.lastSeen()).toEqual(['user: One', 'assistant: You said: One', 'user: Two']);

  await app.button('Fork from here').first().click();
  await expect(app.bubbles).toHaveText(['One']);
  await app.ask('Zwei', 'You said: Zwei');
  expect(world.model.lastSeen()).toEqual(['user: One', 'assistant: You said: One', 'user: Zwei']);
});
