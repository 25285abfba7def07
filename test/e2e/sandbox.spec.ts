import { readFileSync, readlinkSync } from 'node:fs';
import { expect, test } from '../support/app.ts';
import { AS_A_USER, namespacesAreDenied } from '../support/namespaces.ts';

test("for a user other than root, the demo chats from inside Chromium's sandbox", async ({ world, launch }) => {
  test.skip(namespacesAreDenied, 'This system denies user namespaces.');
  // Under root, the tests add a flag that this user has no need of.
  const executablePath = world.program(
    'as-a-user',
    `for word; do shift; [ "$word" = --no-sandbox ] || set -- "$@" "$word"; done
    exec ${AS_A_USER.join(' ')} "${process.execPath}" "$@"`,
  );
  const app = await launch({ executablePath, again: true, args: ['--demo'] });
  await app.ask('Hello');

  const { main, page } = await app.electron.evaluate(({ BrowserWindow }) => ({
    main: process.pid,
    page: BrowserWindow.getAllWindows()[0]!.webContents.getOSProcessId(),
  }));
  const filters = (pid: number) =>
    Number(/^Seccomp_filters:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))![1]);
  expect(filters(page)).toBeGreaterThan(filters(main));
  for (const kind of ['user', 'pid', 'net'])
    expect(readlinkSync(`/proc/${page}/ns/${kind}`)).not.toBe(readlinkSync(`/proc/${main}/ns/${kind}`));
});
