// The ways in which a program ends on a server while no app is there to end it.
import { expect, test } from 'vitest';
import type { RemoteOptions } from '#main/host/remote/remote-host';
import { familyOf, ONLY_THE_DAEMON, viewer } from './daemon';
import { signal, statusOf, testbox, testHost, testProxy, testServer } from './rig';

async function setUp(options: Partial<RemoteOptions>) {
  const sshd = await testServer({ env: { PATH: '/usr/bin:/bin' } });
  const { proxy, route } = await testProxy(sshd);
  const { host } = await testHost(route, options);
  const program = await host.spawn({ argv: viewer('stays'), lasting: true }, signal);
  return { sshd, proxy, host, program, family: await familyOf(program.stdout) };
}

test('a relay that nobody comes back to leaves only the daemon', async () => {
  const { sshd, proxy, family } = await setUp({ limits: { backoffMs: [3_600_000], lingerMs: 2000 } });
  proxy.cut();
  await expect.poll(() => sshd.processes()).toEqual([]);
  expect(family.living()).toEqual(ONLY_THE_DAEMON);
});

test('an agent that is ended from another computer leaves only the daemon', async () => {
  const { sshd, family } = await setUp({});
  const { host: other } = await testHost(testbox(sshd.sshConfig));
  const [agent] = await other.runningAgents(signal);
  await other.endAgent(agent?.id ?? '', signal);
  expect(family.living()).toEqual(ONLY_THE_DAEMON);
});

test('a relay that was killed leaves only the daemon', async () => {
  const { sshd, program, family } = await setUp({});
  const relay = (await sshd.processes()).find(({ command }) => command.endsWith('petasos-relay'));
  if (!relay) throw new Error('No relay runs.');
  process.kill(relay.pid, 'SIGKILL');
  await program.exited;
  expect(family.living()).toEqual(ONLY_THE_DAEMON);
});

test('of what a dead link left, the next helper leaves only the daemon', async () => {
  const limits = { pingMs: 50, pongMs: 2000, backoffMs: [10] };
  const { proxy, host, program, family } = await setUp({ relay: false, limits });
  proxy.abandon();
  await program.exited;
  await statusOf(host, 'connected');
  expect(family.living()).toEqual(ONLY_THE_DAEMON);
});
