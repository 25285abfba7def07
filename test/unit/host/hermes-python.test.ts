import { mkdir, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pythonsOnServer } from '#main/hermes/install';
import { signal, testbox, testFolder, testHost, testServer } from './rig';

test.for([
  ['', '.hermes'],
  ["~/Jo's agent/profiles/work", "Jo's agent"],
] as const)(
  "the helper and a relay run in the Python of an install with no venv (home: '%s')",
  async ([given, root]) => {
    const home = await testFolder();
    const folder = join(home, root, 'tools/python-3.14.1-linux-x64/bin');
    await Promise.all([mkdir(folder, { recursive: true }), mkdir(join(home, 'path'))]);
    await Promise.all([
      symlink('/usr/bin/python3', join(folder, 'python3')),
      symlink('/bin/sh', join(home, 'path/sh')),
    ]);
    const sshd = await testServer({ home, env: { PATH: join(home, 'path') } });
    const { host } = await testHost(testbox(sshd.sshConfig), { pythons: pythonsOnServer(given) });
    await host.spawn({ argv: ['/bin/cat'], lasting: true }, signal);
    const ours = (await sshd.processes()).filter(({ command }) => /petasos-(helper|relay)$/.test(command));
    expect(ours.map(({ command }) => command.split(' -I ')[0])).toEqual(Array(2).fill(join(folder, 'python3')));
  },
);
