import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '../support/app.ts';
import { answerEverything } from '../support/asking-flow.ts';
import { addSkillWithKey, filesWith, mockSudo } from '../support/secrets.ts';
import { test } from './real.ts';

test.use({ extended: true });

test('all that Hermes asks is answered in the window, and no log holds a secret', async ({ world, model, launch }) => {
  const [password, key] = [mockSudo(world), randomUUID()];
  addSkillWithKey(world);
  world.write('project/build/out', '');
  const app = await launch();
  await app.button('Settings').click();
  await app.dialog.getByLabel('Theme').selectOption('dark');
  await app.button('Close').click();
  await answerEverything(app, [password, key], (name) =>
    app.page.screenshot({ path: test.info().outputPath(`${name}.png`) }),
  );
  await expect.poll(() => existsSync(join(world.project, 'build'))).toBe(false);
  expect(JSON.stringify(model.requests)).toMatch(/user_response\\": \\"Green[^]*let in[^]*setup_needed\\": false/);

  const plain = password.split(' ')[1]!;
  await app.palette('Logs');
  await app.dialog.getByLabel('Source').selectOption('ACP traffic');
  await expect(app.dialog).toContainText('[masked]');
  await expect(app.dialog).not.toContainText(new RegExp(`${plain}|${key}`));
  expect([filesWith(world, plain), filesWith(world, key)]).toEqual([[], ['.hermes/.env']]);
});
