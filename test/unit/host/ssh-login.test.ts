import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFile, rm, writeFile } from 'node:fs/promises';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import type { AuthContext } from 'ssh2';
import { expect, onTestFinished, test, vi } from 'vitest';
import { run } from '#main/host/run';
import { makeKey, type Sshd } from '../../support/sshd';
import { mockServer } from './mock-server';
import { failureOf, routeWith, signal, testbox, testFolder, testHost, testServer } from './rig';

async function replaceKey(sshd: Sshd, options: Parameters<typeof makeKey>[1], authorized = true): Promise<string> {
  const path = join(sshd.folder, 'id');
  await Promise.all([rm(path), rm(`${path}.pub`)]);
  const key = await makeKey(path, options);
  if (authorized) await writeFile(join(sshd.folder, 'authorized_keys'), key);
  return path;
}

/** Moves the server's client key into an agent. */
async function agentFor(sshd: Sshd): Promise<string> {
  const socket = join(await testFolder(), 'agent');
  const agent = spawn('ssh-agent', ['-D', '-a', socket]);
  onTestFinished(() => void agent.kill());
  await once(agent.stdout, 'data');
  execFileSync('ssh-add', ['-q', join(sshd.folder, 'id')], { env: { ...process.env, SSH_AUTH_SOCK: socket } });
  await rm(join(sshd.folder, 'id'));
  return socket;
}

test.each(['ed25519', 'ecdsa', 'rsa'])('a locked %s key asks until its passphrase is right', async (type) => {
  const sshd = await testServer();
  const path = await replaceKey(sshd, { type, passphrase: 'open sesame' });
  const { host, questions, stages, logged } = await testHost(testbox(sshd.sshConfig), {
    answers: ['wrong', 'open sesame'],
  });
  expect((await host.facts(signal)).home).toBe(sshd.home);
  expect(questions).toMatchObject([false, true].map((again) => ({ id: `passphrase:${path}`, again, storable: true })));
  expect(stages).toEqual(['reach', 'host-key', 'login']);
  expect(logged.join()).not.toContain('sesame');
});

test('a key that the server does not take is not unlocked, and only a click tries the login again', async () => {
  const sshd = await testServer();
  const path = await replaceKey(sshd, { passphrase: 'open sesame' }, false);
  const { host, questions, statuses, stages } = await testHost(testbox(sshd.sshConfig), { answers: ['open sesame'] });
  expect((await failureOf(host.facts(signal))).kind).toBe('login');
  await expect.poll(() => host.status.type).toBe('lost');
  expect([questions, stages]).toEqual([[], ['reach', 'host-key']]);

  host.connectNow();
  host.setOnline(false);
  host.setOnline(true);
  expect(await failureOf(host.facts(signal))).toMatchObject({
    kind: 'connection',
    cause: expect.stringContaining('refused the login'),
  });
  await copyFile(`${path}.pub`, join(sshd.folder, 'authorized_keys'));
  host.connectNow(true);
  await host.facts(signal);
  expect(statuses.map(({ type }) => type)).toEqual(['lost', 'connecting', 'connected']);
  expect(sshd.log().match(/^Connection from/gm)).toHaveLength(2);
});

test.each(['ed25519', 'rsa'])(
  'IdentityAgent gives its %s key with no SSH_AUTH_SOCK, and is forwarded on request',
  async (type) => {
    const sshd = await testServer();
    await replaceKey(sshd, { type });
    const lines = [`IdentityAgent ${await agentFor(sshd)}`, 'IdentitiesOnly yes', 'ForwardAgent yes'];
    const { host } = await testHost(await routeWith(sshd, lines));
    expect((await run(host, { argv: ['ssh-add', '-l'] }, signal)).stdout).toContain(type.toUpperCase());
  },
);

test('SSH_AUTH_SOCK is used, and a server that allows no forwarding is named', async () => {
  const sshd = await testServer({ config: ['AllowAgentForwarding no'] });
  const route = await routeWith(sshd, ['IdentityAgent SSH_AUTH_SOCK', 'ForwardAgent yes']);
  const { host, notices } = await testHost(route, { env: { SSH_AUTH_SOCK: await agentFor(sshd) } });
  await host.facts(signal);
  expect(notices).toEqual([expect.stringContaining('ForwardAgent')]);
});

test.each([
  { launch: 'the dock', TERM: undefined, holder: 'shell' },
  { launch: 'a desktop that began on a console', TERM: 'linux', holder: 'shell' },
  { launch: 'a terminal', TERM: 'xterm-256color', holder: 'launch' },
])('launched from $launch, the login uses the agent of the $holder', async ({ TERM, holder }) => {
  const [sshd, other, HOME] = await Promise.all([testServer(), testServer(), testFolder()]);
  const [right, wrong] = [await agentFor(sshd), await agentFor(other)];
  const [ofShell, ofLaunch] = holder === 'shell' ? [right, wrong] : [wrong, right];
  await writeFile(join(HOME, '.profile'), `export SSH_AUTH_SOCK=${ofShell}\n`);
  const { host } = await testHost(await routeWith(sshd, ['IdentityAgent SSH_AUTH_SOCK']), {
    env: { HOME, SSH_AUTH_SOCK: ofLaunch, ...(TERM && { TERM }) },
  });
  expect((await host.facts(signal)).home).toBe(sshd.home);
});

test('an agent that is not there does not stop a key file', async () => {
  const sshd = await testServer();
  const { host } = await testHost(await routeWith(sshd, [`IdentityAgent ${join(sshd.folder, 'gone')}`]));
  expect((await host.facts(signal)).home).toBe(sshd.home);
});

test('a certificate is named, and works through the system ssh', async () => {
  const authority = join(await testFolder(), 'ca');
  await makeKey(authority);
  const sshd = await testServer({ config: [`TrustedUserCAKeys ${authority}.pub`, 'AuthorizedKeysFile none'] });
  const prefix = { type: 'prefix' as const, argv: ['ssh', '-F', sshd.sshConfig, 'testbox'] };
  expect((await failureOf((await testHost(prefix)).host.facts(signal))).kind).toBe('login');

  execFileSync('ssh-keygen', [
    '-q',
    '-s',
    authority,
    '-I',
    'test',
    '-n',
    userInfo().username,
    join(sshd.folder, 'id.pub'),
  ]);
  const failure = await failureOf((await testHost(testbox(sshd.sshConfig))).host.facts(signal));
  expect(failure.cause).toContain('id-cert.pub');
  expect(failure.remedy).toContain('system ssh');
  expect((await (await testHost(prefix)).host.facts(signal)).home).toBe(sshd.home);
});

function byPassword(context: AuthContext): void {
  if (context.method === 'password' && context.password === 'hunter2') context.accept();
  else context.reject(['password']);
}

test('a password is asked for again after a wrong one, and never logged', async () => {
  const { route, port } = await mockServer(byPassword);
  const { host, questions, logged } = await testHost(route, { answers: ['hunter1', 'hunter2'] });
  await host.facts(signal);
  const id = `password:ada@127.0.0.1:${port}`;
  expect(questions).toMatchObject([false, true].map((again) => ({ id, again, echo: false, storable: true })));
  expect(logged.join()).not.toContain('hunter');
});

test.each([[[]], [['a', 'b', 'c', 'hunter2']]])(
  'the login stops at a refusal or at three wrong passwords: %j',
  async (answers) => {
    const { host, questions } = await testHost((await mockServer(byPassword)).route, { answers });
    expect((await failureOf(host.facts(signal))).kind).toBe('login');
    expect(questions).toHaveLength(answers.length > 0 ? 3 : 1);
  },
);

test('a key is followed by a code, which is not for storing', async () => {
  let signed = false;
  const { route } = await mockServer((context) => {
    if (context.method === 'publickey' && !signed) {
      signed = context.signature !== undefined;
      if (signed) context.reject(['keyboard-interactive'], true);
      else context.accept();
    } else if (context.method === 'keyboard-interactive' && signed) {
      context.prompt([{ prompt: 'Code: ', echo: true }], 'Second factor', ([code]) =>
        code === '123456' ? context.accept() : context.reject(),
      );
    } else context.reject([signed ? 'keyboard-interactive' : 'publickey']);
  });
  const { host, questions } = await testHost(route, { answers: ['123456'] });
  await host.facts(signal);
  expect(questions).toMatchObject([{ prompt: 'Second factor\nCode:', echo: true, storable: false }]);
});

test('a banner with a link shows, is not logged, and the login goes on 45 s later', async () => {
  const waiting = Promise.withResolvers<AuthContext>();
  const { route } = await mockServer(waiting.resolve, 'Visit https://login.example/a/1234');
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  const banner = Promise.withResolvers<string>();
  const { host, logged } = await testHost(route, { onBanner: banner.resolve });
  const facts = host.facts(signal);
  expect(await banner.promise).toContain('https://login.example/a/1234');
  await vi.advanceTimersByTimeAsync(45_000);
  (await waiting.promise).accept();
  expect((await facts).platform).toBe('linux');
  expect(logged.join()).not.toContain('login.example');
});
