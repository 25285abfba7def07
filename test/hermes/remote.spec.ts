import { expect } from '../support/app.ts';
import { test, useRealHermes } from './real.ts';

test('a cut mid-reply and a cut during a permission request lose nothing', async ({ model, serve, launch }) => {
  const { world, proxy, flags } = await serve();
  useRealHermes(world, model.url);
  const app = await launch(flags);
  await app.send('Count #slow400');
  await expect(app.transcript).toContainText('w9');
  proxy.cut();
  await app.finished('w399');
  await expect(app.transcript.locator('.markdown')).toHaveText(
    Array.from({ length: 400 }, (_, index) => `w${index}`).join(' '),
  );

  await app.send('Clean #risky');
  await expect(app.sheet).toBeFocused();
  proxy.cut();
  await expect(app.main).toContainText('Reconnecting');
  await expect(app.main).not.toContainText('Reconnecting');
  await app.page.keyboard.press('1');
  await app.finished('build folder');
  await expect(app.card('EXECUTE rm')).toContainText('Done');
  expect(model.requests).toHaveLength(3);
});
