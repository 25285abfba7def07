import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from '@playwright/test';
import Sqlite from 'better-sqlite3';
import { expect, launchArguments, launchEnvironment, test } from '../support/app.ts';
import { longTalk } from '../support/long-talk.ts';
import { killDescendants } from '../support/processes.ts';
import { ROOT, World } from '../support/world.ts';

for (const victim of ['agent', 'app'] as const) {
  test(`killing the ${victim} at several points of a turn loses no word that was shown`, async ({
    world,
    launch,
    release,
  }) => {
    const talk = longTalk(release);
    let app = await launch();
    for (const [round, word] of [0, 7, 41].entries()) {
      const reply = () => app.transcript.locator('.reply').last();
      await app.send(`Round ${round}: ${talk.prompt}`);
      await expect(app.button('Stop')).toBeVisible();
      await expect(reply()).toContainText(`w${word}`);
      const shown = await reply().locator('.markdown').textContent();
      if (victim === 'agent') process.kill(world.received('session/prompt').at(-1)!.pid, 'SIGKILL');
      else app = await app.kill().then(() => launch({ again: true }));
      await expect(reply()).toContainText(talk.afterKill);
      await expect(reply()).toContainText(shown!);
    }
    expect(world.prompts()).toHaveLength(3);
  });
}

test('a page that is killed comes back with its draft, and the turn goes on', async ({ world }) => {
  world.faults({ turns: { Go: [{ say: 'Begun.' }, { until: 'end' }, { say: ' Ended.' }] } });
  const app = spawn(process.execPath, [ROOT, ...launchArguments(world), '--remote-debugging-port=0'], {
    env: launchEnvironment(world),
    stdio: 'ignore',
  });
  // The driver cannot follow a page through a crash, so it lets go first and attaches again afterwards.
  const attach = async () => {
    const browser = await chromium.connectOverCDP(
      `http://127.0.0.1:${world.read('data/DevToolsActivePort').split('\n')[0]}`,
    );
    const [context] = browser.contexts();
    return { browser, page: context!.pages()[0] ?? (await context!.waitForEvent('page')) };
  };
  try {
    await expect.poll(() => world.received('session/new')).toHaveLength(1);
    const before = await attach();
    await before.page.getByRole('textbox').fill('Go');
    await before.page.keyboard.press('Enter');
    await expect(before.page.getByRole('log')).toContainText('Begun.');
    await before.page.getByRole('textbox').fill('Half a thought');
    await before.page.evaluate(() => Reflect.get(window, 'petasos').call('window.snapshot'));
    const { processInfo } = await (await before.browser.newBrowserCDPSession()).send('SystemInfo.getProcessInfo');
    await before.browser.close();

    const renderers = processInfo.filter(({ type }) => type === 'renderer').map(({ id }) => id);
    killDescendants(app.pid!, renderers);
    await expect.poll(() => world.read('data/logs/petasos.log')).toContain('process is gone');
    world.release('end');
    const { page } = await attach();
    await expect(page.getByRole('log')).toContainText('Begun. Ended.');
    await expect(page.getByRole('textbox')).toHaveValue('Half a thought');
  } finally {
    if (app.kill('SIGKILL')) await once(app, 'exit');
  }
});

test('an agent that floods is stopped with a reason, and the app lives on', async ({ world, launch }) => {
  world.program('bin/hermes', 'exec tr "\\0" x < /dev/zero');
  const app = await launch();
  await expect(app.main).toContainText('Hermes sent a line of more than');
  world.installHermes('bin/hermes');
  await app.button('Retry').click();
  await app.ask('Hello');
});

test('a state.db that is replaced is read afresh, and one that is locked says so', async ({ world, launch }) => {
  rmSync(world.bin, { recursive: true });
  world.seed('a', ['Hi', 'Ho'], { title: 'Before' });
  world.db.sqlite.pragma('journal_mode = DELETE');
  const app = await launch();
  await expect(app.row('Before')).toBeVisible();
  const other = new World();
  other.seed('b', ['Hi', 'Ho'], { title: 'After' });
  other.db.sqlite.pragma('journal_mode = DELETE');
  const path = join(world.hermesHome, 'state.db');
  renameSync(join(other.hermesHome, 'state.db'), path);
  other.remove();
  await expect(app.sessions.getByRole('listitem')).toHaveText([/After/]);

  const writer = new Sqlite(path).exec('BEGIN EXCLUSIVE');
  await app.row('After').getByRole('button').first().click();
  await expect(app.main.getByRole('alert')).toContainText("Couldn't load full chat history");
  await expect(app.main.getByRole('alert')).toContainText('locked by another program');
  writer.close();
  await app.main.getByRole('button', { name: 'Retry' }).click();
  await expect(app.bubbles).toHaveText(['Hi']);
});
