import { chmod, mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { fileVersions, viewFile } from '#main/host/file-view';
import { GuardedHost } from '#main/host/guarded-host';
import { failureOf, localHost, signal, testbox, testFolder, testHost, testServer } from './rig';

const NOBODY = 65_534;

test('a file that may not be read is not called missing, even in a folder that may not be entered', async () => {
  const home = await testFolder();
  const host = new GuardedHost(localHost(home));
  onTestFinished(() => host.close());
  await host.facts(signal);
  await chmod(home, 0o755);
  await writeFile(join(home, 'secret.txt'), 'a', { mode: 0 });
  await mkdir(join(home, 'shut'), { mode: 0 });
  // Root may read anything.
  const isRoot = process.geteuid?.() === 0;
  if (isRoot) process.seteuid?.(NOBODY);
  try {
    for (const path of [join(home, 'secret.txt'), join(home, 'shut/a.txt')])
      expect((await failureOf(viewFile(host, path, undefined, signal))).cause).toBe(`You have no access to ${path}.`);
  } finally {
    if (isRoot) process.seteuid?.(0);
    await chmod(join(home, 'shut'), 0o700);
  }
});

test('on a server, a name that no file can have does not spoil the answers beside it', async () => {
  const { home, sshConfig } = await testServer();
  const { host } = await testHost(testbox(sshConfig));
  await writeFile(join(home, 'a.txt'), 'a');
  const versions = await fileVersions(host, home, ['a\0b', '\uD800', 'x'.repeat(1000), '.', 'a.txt'], signal);
  expect(versions).toEqual([null, null, null, null, expect.any(String)]);
  expect(await viewFile(new GuardedHost(host), join(home, 'a.txt'), versions[4]!, signal)).toBeNull();
});
