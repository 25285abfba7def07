import { expect } from '../support/app.ts';
import { changesTabOf } from '../support/changes-tab.ts';
import { readTree } from '../support/disk-tree.ts';
import { runJob } from '../support/job.ts';
import { stripOf } from '../support/undo.ts';
import { expectExtension, test } from './real.ts';

for (const [name, options] of Object.entries({
  plain: {},
  'extended, over SSH': { extended: true, overSsh: true },
})) {
  test.describe(name, () => {
    test.use(options);

    test("a shell's changes are reviewed, commented on, undone and redone", async ({ world, launch }) => {
      world.write('project/old.txt', 'moving\r\n');
      world.write('project/gone.txt', 'going\n');
      const before = readTree(world.project);
      const app = await launch();
      const tab = changesTabOf(app);
      await app.resize(1440, 900);
      await app.ask('Tidy up #shelledit', 'has changed the files');
      await expect(stripOf(app)).toContainText('4 files changed +1 −1');
      const after = readTree(world.project);

      await app.button('Review').click();
      await tab.file('notes.txt').getByRole('button', { name: 'Comment on line 4', exact: true }).click();
      await app.page.keyboard.type('Why this line?');
      await app.page.keyboard.press('Enter');
      await app.page.screenshot({ path: test.info().outputPath('review.png') });
      await app.button('Undo').click();
      await expect(app.button('Redo')).toBeVisible();
      expect(readTree(world.project)).toEqual(before);

      await app.ask('Explain', 'You said:');
      expect(world.model.prompts().at(-1)).toMatch(
        /The user undid.*"moved\.txt".*Explain.*notes\.txt.*Why this line\?/s,
      );
      await app.quit();

      const again = await launch({ again: true });
      await expect(again.bubbles).toHaveCount(2);
      await again.button('Redo').click();
      await expect.poll(() => readTree(world.project)).toEqual(after);
    });

    test('a long job is listed in full and undone', async ({ world, launch, extended }) => {
      const before = readTree(world.project);
      const app = await launch();
      const tab = changesTabOf(app);
      await runJob(app);
      await expectExtension(app, extended);
      await app.button('Review').click();
      await expect(tab.head).toContainText('5 files');
      await expect(tab.file('prices.py')).toContainText('round(');
      await app.page.screenshot({ path: test.info().outputPath('job.png') });
      await tab.button('Undo turn').click();
      await expect.poll(() => readTree(world.project)).toEqual(before);
    });
  });
}
