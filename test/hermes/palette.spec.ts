import { expect } from '../support/app.ts';
import { chooseAllByKeyboard } from '../support/choosing-flow.ts';
import { chooseInRing, ringOf } from '../support/context-menu.ts';
import { test } from './real.ts';

for (const overSsh of [false, true]) {
  test.describe(overSsh ? 'over SSH' : 'on this computer', () => {
    test.use({ extended: true, overSsh });

    test('what is chosen by keyboard reaches Hermes, and the ring compresses', async ({ world, model, app }) => {
      const folder = await chooseAllByKeyboard(app, world);
      model.scripts.where = () => [{ calls: [{ name: 'terminal', args: { command: 'pwd' } }] }, { text: 'There.' }];
      await app.ask('#where', 'There.');
      expect(model.lastSeen()).toContain(folder);
      await expect(app.button('Edit approval: Accept Edits')).toBeVisible();

      await expect(ringOf(app)).toHaveAccessibleName(/\d+% used/);
      await chooseInRing(app, 'Compress');
      await app.dialog.getByRole('button', { name: 'Compress' }).click();
      await app.finished('Context compressed');
    });
  });
}
