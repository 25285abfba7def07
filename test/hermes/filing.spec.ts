import { execFile } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, type Window } from '../support/app.ts';
import type { World } from '../support/world.ts';
import { test } from './real.ts';

const END_SESSION = 'import sys, hermes_state; hermes_state.SessionDB().end_session(sys.argv[1], "cli_close")';

/** Runs a program of the real Hermes's venv. */
async function run({ home, hermesHome, project }: World, program: string, ...args: string[]) {
  const options = { env: { HOME: home, HERMES_HOME: hermesHome, PATH: '/usr/bin:/bin' }, cwd: project };
  const running = promisify(execFile)(join(realpathSync(process.env.HERMES_BIN!), '..', program), args, options);
  running.child.stdin?.end();
  await running;
}

const rowsOf = (app: Window) => app.sessions.getByRole('listitem');

for (const overSsh of [false, true]) {
  test.describe(overSsh ? 'over SSH' : 'on this computer', () => {
    test.use({ overSsh });

    test("chats are found, marked, archived and deleted in step with Hermes's CLI", async ({ world, launch }) => {
      const app = await launch();
      await app.ask('請檢查redis連線');
      await expect(rowsOf(app)).toHaveCount(1);

      for (const word of ['redis', '連線']) {
        await app.page.getByRole('searchbox').fill(word);
        await expect(app.sessions.locator('mark')).toContainText([word]);
      }
      await app.page.getByRole('searchbox').fill('');
      await app.menu('archive');
      await expect(rowsOf(app)).toHaveCount(0);
      await app.quit();

      await run(world, 'hermes', 'chat', '-q', 'From the shell');
      const again = await launch({ again: true });
      await expect(rowsOf(again)).toHaveText([/Unread/]);
      // The CLI archives only sessions that have ended, and a single query leaves its own open.
      const [session] = world.query<{ id: string }>("SELECT id FROM sessions WHERE source = 'cli'");
      await run(world, 'python', '-c', END_SESSION, session!.id);
      await run(world, 'hermes', 'sessions', 'archive', '--source', 'cli', '--yes');
      await expect(rowsOf(again)).toHaveCount(0);
      await again.button('Archived chats').click();
      await expect(rowsOf(again)).toHaveText([/Unread/, /^(?!.*Unread)/]);

      await rowsOf(again).getByRole('button').first().press('Control+a');
      await again.button('Unarchive').click();
      await again.button('Back to chats').click();
      await expect(rowsOf(again)).toHaveCount(2);
      await rowsOf(again).getByRole('button').first().press('Control+a');
      await again.page.keyboard.press('Delete');
      await again.dialog.getByRole('button', { name: 'Delete' }).click();
      await expect(again.page.getByText('Deleted 2 of 2 chats')).toBeVisible();
      expect(world.query('SELECT id FROM messages')).toEqual([]);
    });
  });
}
