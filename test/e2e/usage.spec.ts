import { expect, test } from '../support/app.ts';
import { checkLooks } from '../support/dialog-looks.ts';
import type { World } from '../support/world.ts';

function seedUsage(world: World) {
  for (const column of ['cache_read_tokens', 'estimated_cost_usd', 'cost_status'])
    world.db.sqlite.exec(`ALTER TABLE sessions ADD ${column}`);
  const chat = (title: string, daysAgo: number, source: string, model: string, thousands: number, usd: number) => {
    const day = new Date();
    day.setDate(day.getDate() - daysAgo);
    world.seed(title, ['Hi', `About ${title}`], { title, source, at: day.setHours(0, 0, 1) / 1000 });
    world.db.set(title, {
      model,
      input_tokens: thousands * 300,
      cache_read_tokens: thousands * 600,
      output_tokens: thousands * 100,
      estimated_cost_usd: usd,
      cost_status: usd > 0 ? 'estimated' : 'unknown',
    });
  };
  chat('Fix the length of a week', 0, 'acp', 'big-coder', 400, 2.5);
  chat('Train times', 1, 'telegram', 'local-8b', 90, 0);
  chat('Update every package in the repository and mend what that breaks in the build', 3, 'cli', 'big-coder', 700, 4);
  chat('Release notes', 12, 'acp', 'small-writer', 210, 0.25);
  chat('Last quarter', 50, 'cli', 'big-coder', 1000, 8);
}

test('usage is shown by day, model and source, and a costly chat opens', async ({ world, launch }) => {
  const app = await launch();
  const { dialog } = app;
  const { keyboard } = app.page;
  await app.ready();
  await app.menu('usage');
  await expect(dialog.getByRole('status')).toHaveText('Hermes has counted no tokens in the last 30 days.');
  seedUsage(world);
  await app.button('Refresh').click();

  const rows = (name: string) => dialog.getByRole('table', { name }).locator('tbody tr');
  await expect(dialog.locator('.usage-total')).toHaveText(['1,400,000', 'At least ~$6.75', '4']);
  await expect(rows('By model')).toHaveText([
    'big-coder1,100,000~$6.50',
    'small-writer210,000~$0.25',
    'local-8b90,000Unknown',
  ]);
  await expect(rows('By source')).toHaveText([/^CLI700,000/, /^Petasos and editors610,000/, /^Telegram90,000/]);
  await expect(dialog.getByRole('option')).toHaveCount(30);
  await checkLooks(app, 'tokens');

  await dialog.getByRole('listbox', { name: 'Tokens by day' }).press('End');
  const day = dialog.getByRole('option', { selected: true });
  await expect(day).toHaveAccessibleName(/: 400,000 tokens · ~\$2\.50$/);
  await keyboard.press('ArrowLeft');
  await expect(day).toHaveAccessibleName(/: 90,000 tokens · Cost unknown$/);
  await keyboard.press('Home');
  await expect(day).toHaveAccessibleName(/: Nothing used$/);

  await dialog.getByRole('radio', { name: 'Tokens' }).press('ArrowRight');
  await expect(dialog.getByRole('listbox', { name: 'Cost by day' })).toBeVisible();
  await dialog.getByRole('radio', { name: 'Year' }).click();
  await expect(rows('Costliest chats')).toHaveText([/^Last quarter/, /^Update/, /^Fix/, /^Release/, /^Train/]);
  await rows('Costliest chats').last().scrollIntoViewIfNeeded();
  await checkLooks(app, 'cost');

  await dialog.getByRole('button', { name: 'Last quarter' }).press('Enter');
  await expect(dialog).toBeHidden();
  await expect(app.transcript).toContainText('About Last quarter');
});
