import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '../support/app.ts';
import { expectJobAtAGlance, JOB_ANSWER, JOB_CHANGES, runJob } from '../support/job.ts';
import { expectExtension, test } from './real.ts';

for (const [name, options] of Object.entries({
  plain: {},
  extended: { extended: true },
  'extended, over SSH': { extended: true, overSsh: true },
})) {
  test.describe(name, () => {
    test.use(options);

    test('a long job reads at a glance, live and from Hermes’s rows alone', async ({ world, launch, extended }) => {
      const app = await launch();
      await runJob(app);
      await expectExtension(app, extended);
      await expectJobAtAGlance(app, JOB_CHANGES.all);
      await app.fold.click();
      await app.transcript.getByRole('link', { name: 'prices.py:5' }).click();
      await expect(app.page.getByRole('tabpanel', { name: 'File' })).toContainText('return round(net');
      await app.quit();

      for (const ending of ['', '-wal', '-shm']) rmSync(join(world.home, `data/petasos.db${ending}`), { force: true });
      const fresh = await launch();
      await fresh.resize(1440, 900);
      await fresh.sessions.getByRole('listitem').last().getByRole('button').first().click();
      await expect(fresh.transcript).toContainText(JOB_ANSWER);
      await expectJobAtAGlance(fresh, JOB_CHANGES.edits);
    });
  });
}
