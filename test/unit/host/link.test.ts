import { once } from 'node:events';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { LIMITS } from '#main/host/remote/options';
import { openFiles } from '../../support/processes';
import type { Sshd } from '../../support/sshd';
import { failureOf, isAlive, routeWith, signal, statusOf, testbox, testHost, testProxy, testServer } from './rig';

const ENDLESS = [{ sql: 'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n' }];
const NEVER_MS = 3_600_000;

function emptyDatabase(home: string): string {
  return new Sqlite(join(home, 'state.db')).exec('CREATE TABLE notes (text)').close().name;
}

async function isOpen(sshd: Sshd, path: string): Promise<boolean> {
  const helper = (await sshd.processes()).find(({ command }) => command.endsWith('petasos-helper'));
  return openFiles(helper!.pid).includes(path);
}

test('an endless scan holds up no page read, and stops on the server when it is aborted', async () => {
  const sshd = await testServer();
  const database = emptyDatabase(sshd.home);
  const { host } = await testHost(testbox(sshd.sshConfig));
  const leaving = new AbortController();
  const scan = host.query(database, ENDLESS, leaving.signal, 'scan');
  expect(await host.query(database, [{ sql: 'SELECT 1 AS one' }], signal)).toEqual([[{ one: 1 }]]);
  await expect.poll(() => isOpen(sshd, database)).toBe(true);
  leaving.abort(new Error('Left.'));
  await expect(scan).rejects.toThrow('Left.');
  await expect.poll(() => isOpen(sshd, database)).toBe(false);
});

test('a read that passes its limit is a timeout, and stops on the server', async () => {
  const sshd = await testServer();
  const database = emptyDatabase(sshd.home);
  const { host } = await testHost(testbox(sshd.sshConfig), { limits: { readMs: 200 } });
  expect((await failureOf(host.query(database, ENDLESS, signal))).kind).toBe('timeout');
  await expect.poll(() => isOpen(sshd, database)).toBe(false);
});

test('by default, keepalives give up on a link within 30 s', () => {
  expect(LIMITS.pingMs + LIMITS.pongMs).toBeLessThan(30_000);
});

test('keepalives find a silent link, and the old program is gone before the new link takes a call', async () => {
  const sshd = await testServer();
  const { proxy, route } = await testProxy(sshd);
  const { host } = await testHost(route, { relay: false, limits: { pingMs: 50, pongMs: 2000, backoffMs: [10] } });
  const program = await host.spawn({ argv: ['sh', '-c', 'echo $$; exec sleep 600'], lasting: true }, signal);
  const pid = Number(String(await once(program.stdout, 'data')));
  expect(program.relay).toBeUndefined();

  proxy.abandon();
  expect((await failureOf(host.list('/', signal))).cause).toBe('The server stopped answering.');
  expect(await program.exited).toEqual({ code: null, signal: null });
  await statusOf(host, 'connected');
  expect(isAlive(pid)).toBe(false);
  expect(await sshd.processes()).toHaveLength(1);
});

test('a helper that hears nothing leaves with its programs', async () => {
  const sshd = await testServer();
  const { proxy, route } = await testProxy(sshd);
  const { host } = await testHost(route, { limits: { pingMs: 50, silenceMs: 1500, closeMs: 1 } });
  await host.spawn({ argv: ['sleep', '600'] }, signal);
  proxy.stall();
  await expect.poll(() => sshd.processes()).toEqual([]);
});

test('five attempts are made, and then no more', async () => {
  const { proxy, route } = await testProxy(await testServer());
  const { host, statuses } = await testHost(route, { limits: { backoffMs: [1, 2, 4, 8, 16] } });
  await host.facts(signal);
  await proxy.stop();
  await statusOf(host, 'lost');
  expect(statuses.map((status) => ('attempt' in status ? status.attempt : status.type))).toEqual([
    'connected',
    1,
    2,
    3,
    4,
    5,
    'lost',
  ]);
  expect((await failureOf(host.facts(signal))).cause).toContain('refused the connection');
});

test('a call does not wait through a backoff, and a wake does not either', async () => {
  const { proxy, route } = await testProxy(await testServer());
  const { host } = await testHost(route, { limits: { backoffMs: [NEVER_MS] } });
  await host.facts(signal);
  proxy.cut();
  await statusOf(host, 'reconnecting');
  expect((await failureOf(host.list('/', signal))).kind).toBe('connection');
  host.connectNow();
  await statusOf(host, 'connected');
  expect(await host.list('/', signal)).toContainEqual({ name: 'usr', type: 'folder' });
});

test('a wake probes a link that seems up', async () => {
  const { proxy, route } = await testProxy(await testServer());
  const { host, statuses } = await testHost(route, { limits: { pingMs: NEVER_MS, probeMs: 50, backoffMs: [1] } });
  await host.facts(signal);
  proxy.abandon();
  host.connectNow();
  await expect.poll(() => statuses.map(({ type }) => type)).toEqual(['connected', 'reconnecting', 'connected']);
});

test('with no network a live link stays, and a dead one waits for its return', async () => {
  const { proxy, route } = await testProxy(await testServer());
  const { host, statuses } = await testHost(route, { limits: { backoffMs: [NEVER_MS] } });
  await host.facts(signal);
  host.setOnline(false);
  await host.list('/', signal);
  proxy.cut();
  await statusOf(host, 'offline');
  expect((await failureOf(host.facts(signal))).cause).toBe('There is no network.');
  host.setOnline(true);
  await statusOf(host, 'connected');
  expect(statuses.map(({ type }) => type)).toEqual(['connected', 'offline', 'connected']);
});

test('a server that never greets runs into the limit', async () => {
  const { proxy, route } = await testProxy(await testServer());
  proxy.stall();
  const { host, stages } = await testHost(route, { limits: { stepMs: 500 } });
  expect(await failureOf(host.facts(signal))).toMatchObject({
    kind: 'connection',
    cause: expect.stringContaining('0.5 s'),
  });
  expect(stages).toEqual([]);
});

test('closing withdraws an open question', async () => {
  const route = await routeWith(await testServer(), ['HostKeyAlias stranger']);
  const asked = Promise.withResolvers<AbortSignal>();
  const { host } = await testHost(route, {
    ask: (_question, withdrawn) => {
      asked.resolve(withdrawn);
      return new Promise(() => undefined);
    },
  });
  const failure = failureOf(host.facts(signal));
  const withdrawn = await asked.promise;
  await host.close();
  expect([withdrawn.aborted, (await failure).kind]).toEqual([true, 'cancelled']);
});
