import type { Locator } from '@playwright/test';
import { expect, test } from '../support/app.ts';
import { expectCostOfFooters, expectTokensOfFooters, trayOf, usageFigure, usageOf } from '../support/usage.ts';

test('subagents have rows, a transcript to read, and a report that is no bubble', async ({ world, launch }) => {
  world.extend();
  const app = await launch();
  await app.ask('Split #delegate600', 'Two subagents have it.');
  const north = app.card('AGENT Survey the north');
  await expect(north).toContainText('Running sleep 600');
  await expect(trayOf(app)).toContainText('2 subagents');
  await expect(app.sessions).toContainText('In the background');

  await north.getByRole('button').first().press('Enter');
  await expect(app.dialog.getByRole('group', { name: 'EXECUTE sleep 600' })).toContainText('Running');
  await expect(app.dialog.getByRole('textbox')).toHaveCount(0);
  await app.dialog.getByRole('button', { name: 'End Survey the north' }).click();
  await expect(app.dialog.getByRole('group', { name: 'EXECUTE sleep 600' })).toContainText('Stopped');
  await expect(app.dialog.getByRole('button', { name: /Ask again|Edit|Fork/ })).toHaveCount(0);
  await app.page.keyboard.press('Escape');
  await expect(north).toContainText('Ended early');

  await app.card('AGENT Survey the south').getByRole('button', { name: /^End / }).click();
  await app.finished('The work is back.');
  await app.ask('Again #delegate1', 'The wait is over.');
  await expect(app.transcript.getByText('The work is back.')).toHaveCount(2);
  await expect(trayOf(app)).toBeHidden();
  await app.quit();

  const again = await launch({ again: true });
  await expect(again.card('AGENT Survey the north')).toContainText(['Ended early', 'The wait is over.']);
  await expect(again.bubbles).toHaveText(['Split #delegate600', 'Again #delegate1']);
  await expect(again.button('Subagents reported back')).toHaveCount(2);
  await again.button('Subagents reported back').last().click();
  await expect(again.transcript.getByRole('note').last()).toContainText('[ASYNC DELEGATION');
});

test('a background process shows its output, makes Quit ask, and can be ended', async ({ world, launch }) => {
  world.extend();
  const app = await launch();
  await app.ask('Serve #server', 'It runs in the background.');
  const tray = trayOf(app);
  await tray.getByRole('button', { name: /1 process$/ }).click();
  await tray.getByRole('button', { name: /served request.*Running/ }).click();
  await expect(tray.getByRole('region', { name: 'Output' })).toContainText('served request 4');
  await expect(app.button('Check in')).toBeHidden();
  const inInspector = app.inspector.getByRole('region', { name: 'Background work' });
  await expect(inInspector.getByRole('button', { name: /^End .*served request/ })).toBeVisible();

  const asked = await app.electron.evaluate(
    ({ app: electron, dialog }) =>
      new Promise((resolve) => {
        dialog.showMessageBox = async (box) => (resolve(box), { response: 1, checkboxChecked: false });
        electron.quit();
      }),
  );
  expect(asked).toMatchObject({ detail: expect.stringContaining('background') });

  await tray.getByRole('button', { name: /^End / }).click();
  await expect(tray).toContainText('1 process has ended');
  await expect(app.sessions).not.toContainText('In the background');
  await app.button('Dismiss ended processes').click();
  await expect(tray).toBeHidden();
});

test('the tray has the current step of a plan, which outlasts a stop and a restart until it is done', async ({
  world,
  launch,
}) => {
  const plan = (...statuses: string[]) => {
    const todos = statuses.map((status, index) => ({ id: `${index}`, content: `<b>Step</b> ${index + 1}`, status }));
    return { calls: [{ name: 'todo', args: { todos } }] };
  };
  const serve = { calls: [{ name: 'terminal', args: { command: 'sleep 600' } }] };
  world.faults({
    replies: {
      Begin: [plan('completed', 'in_progress', 'pending'), serve],
      Next: [plan('completed', 'completed', 'pending'), { text: 'One is left.' }],
      Finish: [plan('completed', 'completed', 'completed'), { text: 'All done.' }],
    },
  });
  const first = await launch();
  await first.send('Begin');
  await expect(trayOf(first)).toHaveText('<b>Step</b> 2 2 of 3');
  await trayOf(first).getByRole('button').press('Enter');
  await expect(trayOf(first).getByRole('listitem')).toHaveCount(3);
  await expect(trayOf(first).getByRole('listitem').nth(1).getByRole('img')).toHaveAccessibleName('In progress');
  await expect(first.card('EXECUTE sleep 600')).toBeVisible();
  await expect.poll(() => usageFigure(first, 'Tool calls')).toBe(2);
  await first.button('Stop').click();
  await expect(trayOf(first)).toContainText('2 of 3 · Not finished');
  await first.quit();

  const app = await launch({ again: true });
  await expect(trayOf(app)).toHaveText('<b>Step</b> 2 2 of 3 · Not finished');
  await app.button('Dismiss the plan').click();
  await expect(trayOf(app)).toBeHidden();
  await expect(app.composer).toBeFocused();
  await app.ask('Next', 'One is left.');
  await expect(trayOf(app)).toContainText('3 of 3');
  await app.ask('Finish', 'All done.');
  await expect(trayOf(app)).toBeHidden();
  await expect(app.inspector.getByRole('region', { name: 'Plan' }).getByRole('img', { name: 'Done' })).toHaveCount(3);
});

test('a rewind takes its turns out of the plan and the totals', async ({ world, launch }) => {
  world.extend();
  const app = await launch();
  await app.ask('One');
  await app.ask('#plan', 'The plan is ready.');
  await expect(trayOf(app)).toContainText('Write the fix');
  await expectTokensOfFooters(app, 3150);
  await app.button('Edit and resend').last().click();
  await app.ask('Two');
  await expect(trayOf(app)).toBeHidden();
  await expectTokensOfFooters(app, 2100);
  await expectCostOfFooters(app);
  expect(await usageFigure(app, 'Tool calls')).toBe(0);
});

test('a dismissed plan stays away when its chat is opened again', async ({ app }) => {
  await app.ask('#plan', 'The plan is ready.');
  await app.button('Dismiss the plan').click();
  await app.menu('new-chat');
  await expect(app.bubbles).toHaveCount(0);
  await app.open('#plan');
  await expect(app.inspector.getByRole('region', { name: 'Plan' })).toBeVisible();
  await expect(trayOf(app)).toBeHidden();
});

test('a turn is counted once while the one that was queued behind it runs', async ({ world, app }) => {
  const wait = (seconds: number) => ({ calls: [{ name: 'terminal', args: { command: `sleep ${seconds}` } }] });
  world.faults({ replies: { First: [wait(3), { text: 'One is done.' }], Second: [wait(600)] } });
  await app.ask('Before');
  await expectTokensOfFooters(app, 1050);
  await app.send('First');
  await app.send('/queue Second');
  await expect(app.card('EXECUTE sleep 600')).toBeVisible();
  await usageOf(app).getByText('All that Hermes counted').click();
  await expect.poll(() => usageFigure(app, 'Calls to the model')).toBe(4);
  expect(await usageFigure(app, 'Tokens')).toBe(4 * 1050);
});

test("a process's output is not read behind the File tab or in a hidden window", async ({ world, launch }) => {
  world.extend();
  const app = await launch();
  await app.ask('Serve #server', 'It runs in the background.');
  await trayOf(app).getByRole('button').first().click();
  const [inTray, inInspector] = [trayOf(app).locator('.job-output'), app.inspector.locator('.job-output')];
  for (const place of [trayOf(app), app.inspector])
    await place.getByRole('button', { name: /served request/, expanded: false }).click();
  await expect(inInspector).toContainText('served request 1');
  const secondsRun = async () => Number.parseInt(await trayOf(app).locator('.job-list .figure').innerText(), 10);
  const expectNoReads = async (output: Locator) => {
    const since = await secondsRun();
    // A read may have been under way.
    await expect.poll(secondsRun).toBeGreaterThan(since + 1);
    const text = await output.textContent();
    await expect.poll(secondsRun).toBeGreaterThan(since + 4);
    expect(await output.textContent()).toBe(text);
    return text!;
  };

  await app.page.getByRole('tab', { name: 'File' }).click();
  const behind = await expectNoReads(inInspector);
  await app.page.getByRole('tab', { name: 'Inspector' }).click();
  await expect(inInspector).not.toHaveText(behind);

  // Playwright makes every page think that it is in view.
  const hide = (isHidden: boolean) =>
    app.page.evaluate((value) => {
      Object.defineProperty(document, 'hidden', { value, configurable: true });
      document.dispatchEvent(new Event('visibilitychange'));
    }, isHidden);
  await hide(true);
  const hidden = await expectNoReads(inTray);
  await hide(false);
  await expect(inTray).not.toHaveText(hidden);
});
