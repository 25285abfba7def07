import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import type { Route } from '#main/host/remote/remote-host';
import { useBundle } from '../../support/bundle';
import { descendants } from '../../support/processes';
import type { Sshd } from '../../support/sshd';
import { familyOf, ONLY_THE_DAEMON, viewer } from './daemon';
import { isAlive, testbox, testServer } from './rig';

const bundle = useBundle(join(import.meta.dirname, 'app-with-viewer.ts'));

test.for<[string, (sshd: Sshd) => Route | null, boolean]>([
  ['on this computer', () => null, false],
  ['on a server', (sshd) => testbox(sshd.sshConfig), false],
  ['under a relay', (sshd) => testbox(sshd.sshConfig), true],
  ['behind a prefix that stays on this computer', () => ({ type: 'prefix', argv: ['env'] }), false],
])('an app that is killed leaves only the daemon: %s', async ([, routeTo, lasting]) => {
  const sshd = await testServer({ env: { PATH: '/usr/bin:/bin' } });
  const args = [routeTo(sshd), { argv: viewer('stays'), lasting }].map((value) => JSON.stringify(value));
  const app = spawn(process.execPath, [bundle(), ...args], {
    env: { HOME: sshd.home, PATH: '/usr/bin:/bin', SHELL: '/bin/sh', ELECTRON_RUN_AS_NODE: '1' },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(() => void app.kill('SIGKILL'));
  const family = await familyOf(app.stdout);
  const startedHere = [...descendants(app.pid!)].filter((pid) => !family.daemon.includes(pid));
  app.kill('SIGKILL');

  // The guard, the helper and the relay have done all that they will do once they have gone themselves.
  await expect.poll(() => sshd.processes()).toEqual([]);
  await expect.poll(() => startedHere.filter(isAlive)).toEqual([]);
  expect(family.living()).toEqual(ONLY_THE_DAEMON);
});
