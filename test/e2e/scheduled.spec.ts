import { expect, test } from '../support/app.ts';
import { ScheduledPage } from '../support/scheduled.ts';
import { checkLooks } from '../support/dialog-looks.ts';

const PROMPT = '--help me sum up\n\n- the news\n- <b>the weather</b>';

test('a job is created, edited, paused, run and removed, and nothing typed is lost', async ({ world, launch }) => {
  world.installHermes('bin/hermes', 'case "$*" in *"cron run"*) until [ -e "$HOME/go" ]; do sleep 0.05; done; esac');
  const stored = () => JSON.parse(world.read('.hermes/cron/jobs.json')).jobs;
  const app = await launch();
  const { keyboard } = app.page;
  const page = new ScheduledPage(app);
  await page.open();
  await expect(page.panel).toContainText('No scheduled jobs yet');
  await expect(page.panel.getByRole('status')).toContainText(/No gateway is running.*hermes gateway install/);

  await page.button('New job').press('Enter');
  await expect(page.field('Name')).toBeFocused();
  await page.submit({ Name: 'Digest', Prompt: PROMPT, Schedule: 'soonish' });
  await expect(page.panel.getByRole('alert')).toContainText(
    "Hermes did not create the job: Invalid schedule 'soonish'",
  );
  await checkLooks(app, 'refused');
  await app.dialog.getByRole('tab', { name: 'Usage' }).click();
  await page.close();
  await page.open();
  await expect(page.field('Prompt')).toHaveValue(PROMPT);
  await page.button('Weekdays').click();
  await expect(page.field('Schedule')).toHaveAccessibleDescription(/^Monday to Friday at 09:00/);
  await page.submit({});
  await expect(page.button('New job')).toBeFocused();
  expect(stored()).toMatchObject([{ name: 'Digest', prompt: PROMPT, schedule: { expr: '0 9 * * 1-5' } }]);

  // What Hermes changes while the form is open stays.
  await page.press('Digest', 'Edit');
  world.write(
    '.hermes/cron/jobs.json',
    JSON.stringify({ jobs: [{ ...stored()[0], name: 'News', deliver: 'telegram' }] }),
  );
  await page.submit({ Schedule: 'every 2h' });
  const job = page.job('News');
  await expect(job).toContainText(/Every 2 hours.*Sends totelegram/);
  await expect(page.button('Edit')).toBeFocused();

  await page.press('News', 'Pause');
  await expect(page.button('Resume')).toBeFocused();
  expect(stored()).toMatchObject([{ enabled: false }]);
  await page.press('News', 'Run now');
  await expect(job.getByRole('alert')).toContainText('Resume it first');
  await page.press('News', 'Resume');
  await expect(job).toContainText('Active');

  await page.press('News', 'Run now');
  await expect(job).toContainText('Running');
  await page.close();
  const asked = await app.electron.evaluate(
    (electron) =>
      new Promise((resolve) => {
        electron.dialog.showMessageBox = async (options) => (resolve(options), { response: 1, checkboxChecked: false });
        electron.app.quit();
      }),
  );
  expect(asked).toMatchObject({ detail: expect.stringContaining('Scheduled job: News') });
  await page.open();
  await expect(job).toContainText('Running');
  world.write('go', '');
  await expect(job).toContainText('Succeeded');
  await page.press('News', 'Show output');
  await expect(job.locator('pre')).toHaveText(`You said: ${PROMPT}`);

  await page.create('Backup check', '30m', 'Check it #status401');
  await page.press('Backup check', 'Run now');
  await expect(page.job('Backup check')).toContainText(/Finished.*Failed.*HTTP 401/);
  await page.press('Backup check', 'Remove');
  await checkLooks(app, 'jobs');
  await keyboard.press('Escape');
  await expect(page.job('Backup check').getByRole('button', { name: 'Remove' })).toBeFocused();
  expect(stored()).toHaveLength(2);
  for (const key of ['Enter', 'Tab', 'Enter']) await keyboard.press(key);
  await expect(page.button('New job')).toBeFocused();
  expect(stored()).toMatchObject([{ name: 'News' }]);

  await page.press('News', 'Open chat');
  await expect(app.dialog).toBeHidden();
  await expect(app.transcript).toContainText('You said: --help me sum up');
});

test('the demo runs a job, and counts its tokens without a price', async ({ launch }) => {
  const app = await launch({ again: true, args: ['--demo'], env: { PATH: '/usr/bin:/bin' } });
  const page = new ScheduledPage(app);
  await page.open();
  await expect(page.panel.getByRole('status')).toContainText('The demo has none');
  await page.create('Digest', 'every 1h', 'Sum up');
  await page.press('Digest', 'Run now');
  await expect(page.job('Digest')).toContainText('Succeeded');
  await app.dialog.getByRole('tab', { name: 'Usage' }).click();
  await expect(app.dialog.getByRole('row', { name: 'Scheduled jobs 1,050 Unknown' })).toBeVisible();
});
