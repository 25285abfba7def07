import { execFileSync } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { beforeAll, beforeEach, expect, test } from 'vitest';
import { makeKey, type Sshd, startSshd, writeLines } from '../../support/sshd';
import { failureOf, routeWith, signal, testFolder, testHost, type Watched } from './rig';
import { tmpdir } from 'node:os';

let sshd: Sshd;
let name: string;
let file: string;
let logStart: number;
const keyOf = async (type: string): Promise<string> =>
  (await readFile(join(sshd.folder, `host_${type}.pub`), 'utf8')).trim();
const otherKey = async (type = 'ed25519'): Promise<string> => makeKey(join(await testFolder(), 'key'), { type });

beforeAll(async () => {
  sshd = await startSshd({ home: join(tmpdir(), 'no-such-home'), hostKeyTypes: ['ed25519', 'rsa'] });
  name = `[127.0.0.1]:${sshd.port}`;
  return () => sshd.stop();
});

beforeEach(async () => {
  file = join(await testFolder(), 'known hosts');
  logStart = sshd.log().length;
});

async function knowing(entries: string[], config: string[] = [], answers: string[] = []): Promise<Watched> {
  await writeLines(file, entries);
  return testHost(await routeWith(sshd, [`UserKnownHostsFile "${file}"`, ...config]), { answers });
}

async function expectQuiet({ host, questions }: Watched): Promise<void> {
  await host.facts(signal);
  expect(questions).toEqual([]);
}

async function expectStopped({ host }: Watched, words: string): Promise<void> {
  expect(await failureOf(host.facts(signal))).toMatchObject({
    kind: 'host-key',
    cause: expect.stringContaining(words),
  });
  await expect.poll(() => sshd.log().slice(logStart)).toContain('[preauth]');
  expect(sshd.log().slice(logStart)).not.toMatch(/publickey|Accepted|authenticating user/);
  expect(host.status.type).toBe('lost');
}

test('a hashed entry is known', async () => {
  const watched = await knowing([`${name} ${await keyOf('ed25519')}`]);
  execFileSync('ssh-keygen', ['-H', '-f', file], { stdio: 'ignore' });
  expect(await readFile(file, 'utf8')).toMatch(/^\|1\|/);
  await expectQuiet(watched);
});

test('a wildcard in a list is known, beside an old key', async () => {
  await expectQuiet(await knowing([`${name} ${await otherKey()}`, `other,[127.0.0.?]:* ${await keyOf('ed25519')}`]));
});

test('a host known only by its RSA key is asked for that key', async () => {
  await expectQuiet(await knowing([`${name} ${await keyOf('rsa')}`]));
});

test('HostKeyAlias is the name looked up', async () => {
  await expectQuiet(await knowing([`box ${await keyOf('ed25519')}`], ['HostKeyAlias box']));
});

test('a new host shows the fingerprint that ssh-keygen does, and is saved where ssh finds it', async () => {
  const { host, questions } = await knowing([], ['HashKnownHosts yes'], ['']);
  await host.facts(signal);
  const [, fingerprint] = String(execFileSync('ssh-keygen', ['-lf', join(sshd.folder, 'host_ed25519.pub')])).split(' ');
  expect(questions).toEqual([{ type: 'host-key', host: name, keyType: 'ssh-ed25519', fingerprint }]);
  expect(String(execFileSync('ssh-keygen', ['-F', name, '-f', file]))).toMatch(/^\|1\|\S+ ssh-ed25519/m);
});

test('another key type, another port or a negated pattern is a new host and not a change', async () => {
  const other = await otherKey();
  const entries = [`${name} ${await otherKey('ecdsa')}`, `127.0.0.1 ${other}`, `*,!${name} ${other}`];
  await expectStopped(await knowing(entries), 'was not accepted');
  expect(await readFile(file, 'utf8')).not.toContain((await keyOf('ed25519')).split(' ')[1]);
});

test('a changed key stops before any credential is sent, whatever the policy', async () => {
  await expectStopped(
    await knowing([`${name} ${await otherKey()}`], ['StrictHostKeyChecking no'], ['']),
    'has changed',
  );
});

test('a revoked key stops, though it is also known', async () => {
  const key = await keyOf('ed25519');
  await expectStopped(await knowing([`${name} ${key}`, `@revoked * ${key}`]), 'is revoked');
});

test('StrictHostKeyChecking refuses a new host, or takes it unasked', async () => {
  await expectStopped(await knowing([], ['StrictHostKeyChecking yes'], ['']), 'StrictHostKeyChecking');
  await expectQuiet(await knowing([], ['StrictHostKeyChecking accept-new']));
});
