import { expect, test, type Window } from '../support/app.ts';

const trayOf = (app: Window) => app.page.getByRole('region', { name: 'In the background' });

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
