import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../support/app.ts';

test.skip(process.platform !== 'linux', 'Only on Linux does Electron start a program by name.');

test("launched in a chat's folder with `.` on the PATH, a link is not opened by that folder's xdg-open", async ({
  world,
  launch,
}) => {
  const opened = join(world.home, 'opened');
  world.program('bin/xdg-open', `echo system > '${opened}'`);
  world.program('project/xdg-open', `echo planted > '${opened}'`);
  world.program('electron', `cd '${world.project}'; PATH=.:$PATH exec '${process.execPath}' "$@"`);
  const app = await launch({ executablePath: join(world.home, 'electron') });
  await app.ask('[guide](https://example.invalid/)', 'guide');
  await app.transcript.getByRole('link', { name: 'guide' }).last().click();
  await expect.poll(() => existsSync(opened) && readFileSync(opened, 'utf8')).toBe('system\n');
});
