import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { run } from '#main/host/run';
import { failureOf, heard, localHost, signal, testFolder } from './rig';

async function hostWith(env: (home: string) => Record<string, string> = () => ({})) {
  const home = await testFolder();
  const host = localHost(home, env(home));
  onTestFinished(() => host.close());
  return { home, host };
}

test("starting a program runs none of the user's bash files, and keeps the bash settings in its environment", async () => {
  const { home, host } = await hostWith((folder) => ({ BASH_ENV: join(folder, '.bashrc') }));
  await writeFile(join(home, '.bashrc'), 'echo from the rc file\n');
  const env = { 'BASH_FUNC_exec%%': '() { echo from a function; }', 'odd.name': 'kept' };
  const { stdout, stderr } = await run(host, { argv: ['env'], env }, signal);
  expect(stdout.split('\n')).toEqual(
    expect.arrayContaining([`BASH_ENV=${home}/.bashrc`, ...Object.entries(env).map((pair) => pair.join('='))]),
  );
  expect(stdout).not.toMatch(/^from /m);
  expect(stderr).toBe('');
});

test('a program that may not be run, or whose interpreter has gone, is named', async () => {
  const { home, host } = await hostWith();
  const [plain, orphan] = [join(home, 'plain'), join(home, 'orphan')];
  await writeFile(plain, '#!/bin/sh\n');
  expect((await failureOf(host.spawn({ argv: [plain] }, signal))).cause).toBe(`You have no access to ${plain}.`);
  await writeFile(orphan, '#!/gone/python\n', { mode: 0o755 });
  const { code, stderr } = await run(host, { argv: [orphan] }, signal);
  expect(code).toBeGreaterThan(125);
  expect(stderr).toContain(orphan);
});

test("a terminal does not hold another terminal's pty", async () => {
  const { host } = await hostWith();
  const size = { columns: 200, rows: 20 };
  await host.openTerminal({ argv: ['sleep', '600'] }, size, signal);
  const argv = ['sh', '-c', 'ls -l /proc/$$/fd; echo listed; read -r line'];
  const screen = heard((await host.openTerminal({ argv }, size, signal)).output);
  await expect.poll(screen).toContain('listed');
  expect(screen()).toContain('/dev/pts/');
  expect(screen()).not.toContain('ptmx');
});
