import { expect } from '../support/app.ts';
import { test } from './real.ts';

for (const overSsh of [false, true]) {
  test.describe(overSsh ? 'over SSH' : 'on this computer', () => {
    test.use({ overSsh });

    test("Hermes's /copy puts a reply on the clipboard", async ({ app }) => {
      await app.ask('Un café, 請');
      await app.send('/terminal');
      await expect(app.terminal).toContainText('❯');
      await app.page.keyboard.type('/copy 1', { delay: 30 });
      await expect(app.terminal).toContainText('❯ /copy 1');
      await app.page.keyboard.press('Enter');
      await expect.poll(() => app.clipboard()).toBe('You said: Un café, 請');
    });
  });
}
