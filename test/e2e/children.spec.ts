import { execFileSync } from 'node:child_process';
import { expect, test } from '../support/app.ts';
import { openFiles } from '../support/processes.ts';

test.skip(process.platform !== 'linux', "Only on Linux does a child inherit Chromium's files.");

test("the agent and its guard hold none of the app's sockets, which would hide a page's crash", async ({
  world,
  app,
}) => {
  await app.ask('Hello');
  const main = app.electron.process().pid!;
  const guard = Number(execFileSync('pgrep', ['-P', String(main), '-f', 'while read'], { encoding: 'utf8' }));
  const sockets = openFiles(main).filter((file) => file.startsWith('socket:'));
  expect(sockets).not.toEqual([]);
  for (const child of [guard, world.received('session/prompt')[0]!.pid])
    expect(openFiles(child).filter((file) => sockets.includes(file))).toEqual([]);
});
