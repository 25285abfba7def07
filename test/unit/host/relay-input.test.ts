// An agent's input can hold a password.
import { randomUUID } from 'node:crypto';
import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { heard, signal, statusOf, testFolder, testHost, testProxy, testServer } from './rig';

/** Those of `paths` that are plain files with this text in them. */
async function filesWith(text: string, paths: string[]): Promise<string[]> {
  const read = await Promise.allSettled(
    paths.map(async (path) => (await stat(path)).isFile() && (await readFile(path)).includes(text)),
  );
  return paths.filter((_path, index) => read[index]?.status === 'fulfilled' && read[index].value);
}

const below = async (folder: string): Promise<string[]> =>
  (await readdir(folder, { recursive: true })).map((name) => join(folder, name));

test('what is written to a program under a relay reaches no file and no log, also across a cut link', async () => {
  const sshd = await testServer({ env: { PATH: '/usr/bin:/bin' } });
  const { proxy, route } = await testProxy(sshd);
  const { host, logged } = await testHost(route, { limits: { backoffMs: [3_600_000] } });
  const cwd = await testFolder();
  // It says only how long each line is.
  const program = await host.spawn(
    { argv: ['sh', '-c', 'while read -r line; do echo ${#line}; done'], cwd, lasting: true },
    signal,
  );
  const said = heard(program.stdout);
  const password = randomUUID();
  const answer = `${JSON.stringify({ id: 1, result: { action: 'accept', values: { value: password } } })}\n`;
  const processes = async (): Promise<number[]> => (await sshd.processes()).map(({ pid }) => pid);

  async function leaks(): Promise<string[]> {
    // Open files count wherever they lie, and even if they have no name.
    const open = (await processes()).map(async (pid) =>
      (await readdir(`/proc/${pid}/fd`).catch(() => [])).map((fd) => `/proc/${pid}/fd/${fd}`),
    );
    const paths = await Promise.all([...open, ...[sshd.home, sshd.folder, cwd].map(below)]);
    return [
      ...(await filesWith(password, paths.flat())),
      ...[sshd.log(), ...logged].filter((text) => text.includes(password)),
    ];
  }

  expect(program.relay).toBeDefined();
  program.stdin.write(answer);
  await expect.poll(said).toBe(`${answer.length - 1}\n`);
  expect(await leaks()).toEqual([]);

  program.stdin.write(answer);
  proxy.cut();
  await statusOf(host, 'reconnecting');
  program.stdin.write(answer);
  expect(await leaks()).toEqual([]);
  host.connectNow();
  await expect.poll(said).toBe(`${answer.length - 1}\n`.repeat(3));
  expect(await leaks()).toEqual([]);

  await program.end();
  await host.close();
  await expect.poll(processes).toEqual([]);
  expect(await leaks()).toEqual([]);
});
