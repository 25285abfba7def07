import { expect, test } from '../support/app.ts';

test("the demo shows the extension's features, with no Hermes", async ({ launch }) => {
  const app = await launch({ again: true, args: ['--demo'], env: { PATH: '/usr/bin:/bin' } });
  await expect(app.page.getByRole('region', { name: 'Extension' })).toContainText(/All \d+ features are on/);
  await expect(app.page.getByRole('button', { name: /^Reasoning effort: / })).toBeVisible();
  await app.ask('One', 'You said: One');
  await app.button('Edit and resend').click();
  await app.ask('Split #delegate600', 'Two subagents have it.');
  await expect(app.bubbles).toHaveText(['Split #delegate600']);
  await expect(app.card('AGENT Survey the north')).toContainText('Running sleep 600');
  await app.composer.pressSequentially('/pla');
  await expect(app.page.getByRole('option', { selected: true })).toHaveText(/\/plan.*Skill/);
  await app.page.screenshot({ path: test.info().outputPath('demo.png') });
  for (const side of ['north', 'south'])
    await app.card(`AGENT Survey the ${side}`).getByRole('button', { name: /^End / }).click();
  await app.finished('The work is back.');
});
