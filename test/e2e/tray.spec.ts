import axe from 'axe-core';
import { expect, test } from '../support/app.ts';
import { trayOf } from '../support/usage.ts';

const TODOS = [
  ['List the callers', 'completed'],
  [`Audit the callers of ${'a_very_long_name.'.repeat(8)}`, 'in_progress'],
  ['Run the slow suite', 'pending'],
  ['Report', 'pending'],
].map(([content, status], index) => ({ id: `${index}`, content, status }));

test('the open tray and the Inspector hold a plan and its work, in both themes and a narrow window', async ({
  world,
  launch,
}, testInfo) => {
  world.extend();
  world.faults({ replies: { Plan: [{ calls: [{ name: 'todo', args: { todos: TODOS } }] }, { text: 'Planned.' }] } });
  const app = await launch();
  await app.ask('Plan', 'Planned.');
  await app.ask('Serve #server', 'It runs in the background.');
  await app.ask('Split #delegate600', 'Two subagents have it.');
  const head = trayOf(app).getByRole('button', { name: /2 of 4 2 subagents · 1 process$/ });
  await head.press('Enter');
  await expect(trayOf(app).getByRole('listitem')).toHaveCount(7);
  await expect(app.inspector.getByRole('button', { name: /^End / })).toHaveCount(3);

  await app.page.evaluate(axe.source);
  for (const [colorScheme, width] of [
    ['light', 1400],
    ['dark', 1400],
    ['light', 600],
  ] as const) {
    await app.page.emulateMedia({ colorScheme });
    await app.resize(width, 860);
    await expect(head.getByText('2 of 4')).toBeInViewport({ ratio: 1 });
    await app.page.screenshot({ path: testInfo.outputPath(`${colorScheme}-${width}.png`) });
    const { violations } = await app.page.evaluate(() =>
      (window as unknown as { axe: typeof axe }).axe.run('.work-tray, .inspector'),
    );
    expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
  }
});
