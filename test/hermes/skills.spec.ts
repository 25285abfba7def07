import { expect } from '../support/app.ts';
import { test } from './real.ts';

test.use({ extended: true });

test("a bundled skill runs from the menu, and a command of the CLI's waits at its prompt", async ({ world, app }) => {
  const menu = app.page.getByRole('listbox', { name: 'Commands' });
  const shoot = async (name: string) => {
    for (const colorScheme of ['light', 'dark'] as const) {
      await app.page.emulateMedia({ colorScheme });
      await app.page.screenshot({ path: test.info().outputPath(`${name}-${colorScheme}.png`) });
    }
  };
  await app.composer.pressSequentially('/deb');
  await expect(menu).toContainText(/\/systematic-debugging.*Skill.*\/debug.*Terminal/);
  await shoot('menu');
  await app.ask('/plan a trip', 'invocation: a trip');
  await expect(app.bubbles).toHaveText(['/plan a trip']);

  await app.composer.pressSequentially('/cron');
  await app.composer.press('Enter');
  await expect(app.main).toContainText("/cron works only in Hermes's terminal");
  await shoot('offer');
  await app.button('Continue in Terminal').click();
  await expect(app.terminal).toContainText('❯ /cron');
  await app.page.getByRole('tab', { name: 'Chat' }).click();
  await expect(app.composer).toHaveValue('');
  expect(world.model.prompts()).toEqual([expect.stringMatching(/invoked the "plan" skill.*: a trip$/s)]);
});
