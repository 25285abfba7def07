import { execFileSync } from 'node:child_process';
import { chmod, mkdir, readdir, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { RemoteOptions } from '#main/host/remote/remote-host';
import { startPeer } from './peer';
import { isAlive, signal, statusOf, testbox, testHost, testProxy, testServer } from './rig';

const UNKNOWN_EXIT = { code: null, signal: null };

/** A peer under a relay, on a link that comes back only when the test says so. */
async function setUp(limits: RemoteOptions['limits'] = {}) {
  const sshd = await testServer({ env: { PATH: '/usr/bin:/bin' } });
  const { proxy, route } = await testProxy(sshd);
  const { host, statuses } = await testHost(route, { limits: { backoffMs: [3_600_000], ...limits } });
  const peer = await startPeer(host);
  const gate = join(sshd.folder, 'gate');
  execFileSync('mkfifo', [gate]);
  const helpers = async () => (await sshd.processes()).filter(({ command }) => command.endsWith('petasos-helper'));
  return {
    sshd,
    proxy,
    host,
    statuses,
    peer,
    gate,
    openGate: () => writeFile(gate, ''),
    another: async () => (await testHost(testbox(sshd.sshConfig))).host,
    startTurn: async (after: number[] = []) => {
      peer.prompt(1, { before: [1], gate, after });
      await peer.next();
      await expect.poll(() => host.runningAgents(signal)).toMatchObject([{ working: true }]);
    },
    cut: async () => {
      proxy.cut();
      await statusOf(host, 'reconnecting');
      await expect.poll(helpers).toEqual([]);
    },
    reconnect: async () => {
      host.connectNow();
      await statusOf(host, 'connected');
    },
    expectNothingLeft: async () => {
      await expect.poll(async () => (await sshd.processes()).length - (await helpers()).length).toBe(0);
      expect(await readdir(sshd.tmp)).toEqual([]);
    },
  };
}

test('a relay has one socket, in a folder of its user alone', async () => {
  const { sshd, host } = await setUp();
  const folder = join(sshd.tmp, `petasos-${process.getuid?.()}`);
  const [agent] = await host.runningAgents(signal);
  expect(agent).toMatchObject({ label: '', working: false, attached: true });
  expect((await stat(folder)).mode & 0o777).toBe(0o700);
  expect(await readdir(folder)).toEqual([agent?.id]);
});

test('where that folder is open to others, the program runs without a relay', async () => {
  const sshd = await testServer({ env: { PATH: '/usr/bin:/bin' } });
  const folder = join(sshd.tmp, `petasos-${process.getuid?.()}`);
  await mkdir(folder);
  await chmod(folder, 0o777);
  const peer = await startPeer((await testHost(testbox(sshd.sshConfig))).host);
  peer.prompt(1, {});
  expect(await peer.next()).toEqual({ id: 1, method: 'permission' });
  expect([peer.relay, await readdir(folder)]).toEqual([undefined, []]);
});

test('a prompt sent with no link brings one back, and a request for permission does not end its turn', async () => {
  const { host, peer, cut } = await setUp();
  await cut();
  peer.prompt(1, {});
  expect(await peer.next()).toEqual({ id: 1, method: 'permission' });
  await expect.poll(() => host.runningAgents(signal)).toMatchObject([{ working: true }]);
  peer.allow(1);
  expect(await peer.next()).toHaveProperty('result');
  expect(await host.runningAgents(signal)).toMatchObject([{ working: false }]);
});

test('output that waited tells how old it is', async () => {
  const { peer, startTurn, cut, openGate, another, reconnect } = await setUp();
  await startTurn();
  await cut();
  const before = Date.now();
  await openGate();
  const other = await another();
  await expect.poll(() => other.runningAgents(signal)).toMatchObject([{ working: false, attached: false }]);
  const after = Date.now();
  await expect.poll(() => Date.now() - after).toBeGreaterThan(2000);
  await reconnect();
  await peer.next();
  expect(peer.relay?.delayMs()).toBeGreaterThan(1500);
  expect(peer.relay?.delayMs()).toBeLessThan(Date.now() - before + 10_000);
});

test('attempts go on past the fifth while a turn runs', async () => {
  const { host, proxy, peer, statuses, startTurn } = await setUp({ backoffMs: [1, 1, 1, 1, 1], slowRetryMs: 10 });
  await startTurn();
  await proxy.stop();
  await expect.poll(() => statuses).toContainEqual(expect.objectContaining({ attempt: 7 }));
  peer.relay?.awaitAnswer(null);
  await statusOf(host, 'lost');
});

test('a detached turn outlives the app, shows on another computer, and leaves nothing after it ends', async () => {
  const { host, peer, gate, openGate, another, expectNothingLeft } = await setUp({ lingerMs: 1500 });
  peer.relay?.label('chat 1');
  peer.prompt(1, { gate });
  peer.relay?.detach();
  await peer.process.end();
  await host.close();
  expect(await peer.process.exited).toEqual(UNKNOWN_EXIT);

  const left = Date.now();
  const other = await another();
  await expect.poll(() => Date.now() - left).toBeGreaterThan(2000);
  expect(await other.runningAgents(signal)).toMatchObject([{ label: 'chat 1', working: true, attached: false }]);
  await openGate();
  await expectNothingLeft();
});

test('a detached turn that asks for permission is refused, since nobody could answer', async () => {
  const { host, peer, expectNothingLeft } = await setUp({ lingerMs: 1500 });
  peer.prompt(1, {});
  expect(await peer.next()).toMatchObject({ method: 'permission' });
  peer.relay?.detach();
  await peer.process.end();
  await host.close();
  await expectNothingLeft();
});

test('an idle agent ends when it is detached', async () => {
  const { host, peer, expectNothingLeft } = await setUp();
  peer.relay?.detach();
  await host.close();
  await expectNothingLeft();
  expect(isAlive(peer.pid)).toBe(false);
});

test('another computer can end an agent, and its app sees the exit', async () => {
  const { peer, startTurn, another, expectNothingLeft } = await setUp();
  await startTurn();
  const other = await another();
  const [agent] = await other.runningAgents(signal);
  await other.endAgent(agent?.id ?? '', signal);
  expect([isAlive(peer.pid), await other.runningAgents(signal)]).toEqual([false, []]);
  expect((await peer.process.exited).code).toBeNull();
  await expectNothingLeft();
});

test('an agent that is ended with no link is gone by the time there is one', async () => {
  const { peer, startTurn, cut, reconnect, expectNothingLeft } = await setUp();
  await startTurn();
  await cut();
  await peer.process.end();
  expect(isAlive(peer.pid)).toBe(true);
  await reconnect();
  expect(isAlive(peer.pid)).toBe(false);
  await expectNothingLeft();
});

test('when the relay was killed, the exit is told only after its program has ended', async () => {
  const { sshd, peer, startTurn, cut, reconnect, expectNothingLeft } = await setUp();
  await startTurn();
  await cut();
  const relay = (await sshd.processes()).find(({ command }) => command.endsWith('petasos-relay'));
  if (!relay) throw new Error('No relay runs.');
  process.kill(relay.pid, 'SIGKILL');
  await reconnect();
  expect(await peer.process.exited).toEqual(UNKNOWN_EXIT);
  expect(isAlive(peer.pid)).toBe(false);
  await expectNothingLeft();
});

test('a program that exits with no link tells its last words and its code afterwards', async () => {
  const { peer, startTurn, cut, openGate, reconnect, expectNothingLeft } = await setUp();
  const started = startTurn();
  peer.process.stdin.end();
  await started;
  await cut();
  await openGate();
  await expect.poll(() => isAlive(peer.pid)).toBe(false);
  await reconnect();
  expect(await peer.next()).toHaveProperty('result');
  expect(await peer.process.exited).toEqual({ code: 0, signal: null });
  await expectNothingLeft();
});

test('past the bound of the backlog the turn still finishes, and the stream ends without a gap in it', async () => {
  const { peer, startTurn, cut, openGate, another, reconnect, expectNothingLeft } = await setUp({
    backlogBytes: 100_000,
  });
  await startTurn([50_000, 50_000]);
  await cut();
  await openGate();
  const other = await another();
  await expect.poll(() => other.runningAgents(signal)).toMatchObject([{ working: false }]);
  await reconnect();
  await expect(peer.next()).rejects.toThrow('The peer ended.');
  expect([await peer.process.exited, isAlive(peer.pid)]).toEqual([UNKNOWN_EXIT, false]);
  await expectNothingLeft();
});
