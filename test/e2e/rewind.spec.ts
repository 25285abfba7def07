import { expect, test } from '../support/app.ts';

test('a prompt is edited and resent, and what that removes is said first', async ({ world, launch }) => {
  world.extend();
  const app = await launch();
  for (const text of ['One', 'Two', 'Three']) await app.ask(text, `You said: ${text}`);
  await app.button('Edit and resend').nth(1).click();
  await expect(app.composer).toHaveValue('Two');
  await expect(app.main).toContainText('Sending removes 2 turns');
  await app.page.screenshot({ path: test.info().outputPath('editing.png') });
  await app.page.keyboard.press('Escape');
  await expect(app.composer).toHaveValue('');

  await app.page.keyboard.press('Control+E');
  await expect(app.main).toContainText('Sending replaces the last turn.');
  await app.button('Edit and resend').nth(1).click();
  await app.ask('Deux', 'You said: Deux');
  await expect(app.transcript.locator('.prompt-bubble')).toHaveText(['One', 'Deux']);
  await app.button('Ask again').click();
  await expect.poll(() => world.model.prompts()).toEqual(['One', 'Two', 'Three', 'Deux', 'Deux']);
  expect(world.model.lastSeen()).toEqual(['user: One', 'assistant: You said: One', 'user: Deux']);

  await app.ask('Trois', 'You said: Trois');
  await app.button('Edit and resend').nth(1).click();
  await app.composer.fill('Zwei');
  await app.button('Fork instead').click();
  await expect(app.transcript.locator('.prompt-bubble')).toHaveText(['One']);
  await expect(app.composer).toHaveValue('Zwei');
  await app.ask('Zwei', 'You said: Zwei');
  await app.button('Fork from here').first().click();
  await expect(app.transcript.locator('.prompt-bubble')).toHaveText(['One']);
  await expect(app.sessions.getByRole('listitem')).toHaveCount(3);
});

test('a Telegram chat goes on as one row, and is listed again once it goes on there', async ({ world, launch }) => {
  world.extend();
  world.seed('there', ['Book it', 'Booked'], { source: 'telegram', title: 'Trip' });
  const app = await launch();
  await app.sessions.getByRole('button', { name: /^Trip/ }).click();
  await expect(app.main).toContainText('Telegram will not see what follows');
  await app.page.screenshot({ path: test.info().outputPath('continuing.png') });
  await app.ask('When?', 'You said: When?');
  expect(world.model.lastSeen()).toEqual(['user: Book it', 'assistant: Booked', 'user: When?']);
  await expect(app.sessions.getByRole('listitem')).toHaveText([/^Tripproject/]);
  await expect(app.main.getByText('will not see')).toHaveCount(0);

  world.db.append('there', { role: 'user', content: 'Cancel it' });
  await app.sessions.getByRole('button', { name: /Telegram/ }).click();
  await expect(app.transcript.locator('.prompt-bubble')).toHaveText(['Book it', 'Cancel it']);
});

test('the Inspector says what is on, and the switch in Settings starts plain Hermes', async ({ world, launch }) => {
  world.extend();
  const app = await launch();
  const section = app.page.getByRole('region', { name: 'Extension' });
  await expect(section).toContainText(/All \d+ features are on/);
  await app.button('Settings').click();
  await app.dialog.getByLabel(/^Extend Hermes/).uncheck();
  await app.button('Close').click();
  await app.button('New chat').click();
  await app.ask('One', 'You said: One');
  await expect(section).toContainText('switched off in Settings');
  await app.button('Edit and resend').click();
  await expect(app.main).toContainText('Hermes cannot take turns back here');
  await section.getByText('0 of').click();
  await app.page.screenshot({ path: test.info().outputPath('off.png') });
});
