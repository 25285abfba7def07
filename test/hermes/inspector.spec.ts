import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { JOB } from '../../src/main/demo/job.ts';
import { expect } from '../support/app.ts';
import { expectCostOfFooters, expectTokensOfFooters, trayOf, usageFigure, usageOf } from '../support/usage.ts';
import { test } from './real.ts';

/** What the scripted model reports for each call. */
const CALL_TOKENS = 1050;

const TODOS = [
  { id: '1', content: 'Write the notes', status: 'completed' },
  { id: '2', content: 'Ask the author', status: 'cancelled' },
  { id: '3', content: 'Wait for the build', status: 'in_progress' },
  { id: '4', content: 'Report', status: 'pending' },
];

for (const extended of [true, false]) {
  test.describe(extended ? 'with the extension' : 'plain', () => {
    test.use({ extended });

    test('after a long job with subagents, the totals are those of the footers', async ({ app }) => {
      await app.send('#work');
      const allow = app.sheet.getByRole('button', { name: /Allow/ }).first();
      const answer = app.transcript.getByText('All 40 checks pass');
      await expect(async () => {
        if (await allow.isVisible()) await allow.click();
        await expect(answer).toBeVisible({ timeout: 500 });
      }).toPass();
      await expect(trayOf(app)).toBeHidden();
      if (extended) await app.finished('The work is back.');
      await app.ready();

      // With the extension, the subagents' report is one more call.
      await expectTokensOfFooters(app, (JOB.length + Number(extended)) * CALL_TOKENS);
      if (extended) await expectCostOfFooters(app);
      expect(await usageFigure(app, 'Tool calls')).toBe(JOB.flatMap(({ calls = [] }) => calls).length);
      await expect(app.inspector.getByRole('region', { name: 'Changed files' }).getByRole('button')).toHaveCount(5);
      await usageOf(app).getByText('All that Hermes counted').click();
      await app.page.screenshot({ path: test.info().outputPath('job.png') });
    });

    test('the tray and the Inspector follow a turn, and agree with its footer after a restart', async ({
      world,
      model,
      launch,
    }) => {
      model.scripts.held = () => [
        { calls: [{ name: 'todo', args: { todos: TODOS } }] },
        { calls: [{ name: 'write_file', args: { path: 'long.txt', content: 'A line of notes.\n'.repeat(400) } }] },
        { calls: [{ name: 'terminal', args: { command: 'touch held; until [ -e go ]; do sleep 0.1; done' } }] },
        { text: 'That is all for now.' },
      ];
      const first = await launch();
      await first.ask('One');
      await expectTokensOfFooters(first, CALL_TOKENS);
      const contextBefore = await usageFigure(first, 'Context');

      await first.send('#held');
      await first.sheet.getByRole('button', { name: /Allow/ }).first().click();
      await expect.poll(() => existsSync(join(world.project, 'held'))).toBe(true);
      await expect(trayOf(first)).toHaveText('Wait for the build 2 of 3');
      await expect(first.inspector.getByRole('img', { name: 'Cancelled' })).toBeVisible();
      await expect(first.inspector.getByRole('region', { name: 'Changed files' })).toContainText('long.txt');
      await expect.poll(() => usageFigure(first, 'Tool calls')).toBe(3);
      await expect.poll(() => usageFigure(first, 'Tokens')).toBe(4 * CALL_TOKENS);
      await expect.poll(() => usageFigure(first, 'Cost')).toBeGreaterThan(0.014);
      if (extended) expect(await usageFigure(first, 'Context')).toBeGreaterThan(contextBefore + 1000);
      await first.page.screenshot({ path: test.info().outputPath('running.png') });

      world.write('project/go', '');
      await first.finished('That is all for now.');
      await expect(trayOf(first)).toContainText('2 of 3 · Not finished');
      const calls = model.requests.length;
      await expectTokensOfFooters(first, calls * CALL_TOKENS);
      if (extended) await expectCostOfFooters(first);
      await first.quit();

      const app = await launch({ again: true });
      await expect(trayOf(app)).toHaveText('Wait for the build 2 of 3 · Not finished');
      await expect(app.inspector.getByRole('img', { name: 'Cancelled' })).toBeVisible();
      await expectTokensOfFooters(app, calls * CALL_TOKENS);
      expect(await usageFigure(app, 'Tool calls')).toBe(3);
      if (!extended) return;

      await app.button('Edit and resend').last().click();
      await app.ask('Two');
      await expect(trayOf(app)).toBeHidden();
      await expect(app.inspector.getByRole('region', { name: 'Plan' })).toHaveCount(0);
      // The turn is gone, and its files were not put back.
      await expect(app.inspector.getByRole('region', { name: 'Changed files' })).toContainText('long.txt');
      await expectTokensOfFooters(app, 2 * CALL_TOKENS);
      await expectCostOfFooters(app);
      expect(await usageFigure(app, 'Tool calls')).toBe(0);
      await usageOf(app).getByText('All that Hermes counted').click();
      await expect.poll(() => usageFigure(app, 'Input tokens')).toBe((calls + 1) * 1000);
    });
  });
}
