import { mkdir, readFile, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { sshAliases } from '#main/host/remote/aliases';
import { reachFailure } from '#main/host/remote/link-failures';
import { run } from '#main/host/run';
import { writeLines } from '../../support/sshd';
import { failureOf, heard, localHost, routeWith, signal, testbox, testFolder, testHost, testServer } from './rig';

test.each(['fish', 'zsh', 'tcsh', 'dash'])(
  'programs and terminals work under %s with noisy rc files',
  async (shell) => {
    const home = join(await testFolder(), "Ada's home");
    await mkdir(join(home, '.config', 'fish'), { recursive: true });
    for (const rc of ['.bashrc', '.zshenv', '.cshrc', '.config/fish/config.fish']) {
      await writeFile(join(home, rc), 'echo Welcome; printf "no newline"\n');
    }
    const sshd = await testServer({ home, shell, env: { PATH: '/usr/bin:/bin' } });
    for (const route of [
      testbox(sshd.sshConfig),
      { type: 'prefix' as const, argv: ['ssh', '-F', sshd.sshConfig, 'testbox'] },
    ]) {
      const { host } = await testHost(route);
      const path = (await host.facts(signal)).env.PATH?.split(':');
      expect(path).toEqual(expect.arrayContaining([`${home}/.local/bin`, '/opt/homebrew/bin', '/usr/local/bin']));
      expect((await run(host, { argv: ['pwd'], cwd: home }, signal)).stdout).toBe(`${home}\n`);
      const terminal = await host.openTerminal({ argv: ['pwd'], cwd: home }, { columns: 80, rows: 24 }, signal);
      await expect.poll(heard(terminal.output)).toBe(`${home}\r\n`);
    }
  },
);

test('a Python that is named goes first, and one that is unfit is passed over', async () => {
  const sshd = await testServer();
  await symlink('/bin/false', join(sshd.home, 'unfit'));
  await writeFile(join(sshd.home, "it's python"), '#!/bin/sh\nCHOSEN=yes exec /usr/bin/python3 "$@"', { mode: 0o755 });
  const { host } = await testHost(testbox(sshd.sshConfig), { pythons: ['~/unfit', "~/it's python"] });
  expect((await host.facts(signal)).env.CHOSEN).toBe('yes');
});

test.each([
  ['ProxyJump', () => 'ProxyJump gate'],
  ['ProxyCommand', (config: string) => `ProxyCommand ssh -F ${config} -W %h:%p testbox`],
])('an alias from an Include connects by %s', async (_name, directive) => {
  const [gate, server] = await Promise.all([testServer(), testServer()]);
  const gateLines = (await readFile(gate.sshConfig, 'utf8')).replace('testbox', 'gate');
  const config = await writeLines(join(server.folder, 'main'), [
    `Include ${server.sshConfig}`,
    'Host testbox',
    directive(gate.sshConfig),
    gateLines,
  ]);
  const { host, stages } = await testHost(testbox(config));
  expect((await host.facts(signal)).home).toBe(server.home);
  expect(gate.log()).toContain('Accepted publickey');
  expect(stages).toEqual(['reach', 'host-key', 'login']);
});

test('the key of a jump host is checked too', async () => {
  const [gate, server] = await Promise.all([testServer(), testServer()]);
  await writeFile(join(gate.folder, 'known_hosts'), '');
  const gateLines = (await readFile(gate.sshConfig, 'utf8')).replace('testbox', 'gate');
  const { host, questions } = await testHost(await routeWith(server, [`ProxyJump gate:${gate.port}`, gateLines]));
  expect((await failureOf(host.facts(signal))).kind).toBe('host-key');
  expect(questions).toMatchObject([{ host: `[127.0.0.1]:${gate.port}` }]);
});

test('a ProxyCommand or a prefix that fails gives its last words', async () => {
  const route = await routeWith(await testServer(), [`ProxyCommand sh -c 'echo no tunnel >&2'`]);
  for (const each of [route, { type: 'prefix' as const, argv: ['sh', '-c', 'echo no tunnel >&2'] }]) {
    const { host } = await testHost(each);
    expect(await failureOf(host.facts(signal))).toMatchObject({ kind: 'connection', details: 'no tunnel' });
  }
});

test('a server that will not run a shell gives its last words', async () => {
  const sshd = await testServer({ config: ['ForceCommand echo no shell here >&2'] });
  const { host } = await testHost(testbox(sshd.sshConfig));
  expect(await failureOf(host.facts(signal))).toMatchObject({ kind: 'connection', details: 'no shell here' });
});

test('a directive that cannot be honoured is named', async () => {
  const sshd = await testServer();
  const usual = await testHost(testbox(sshd.sshConfig));
  const optional = await testHost(await routeWith(sshd, ['DynamicForward 1080', 'SetEnv A=b', 'Ciphers aes256-ctr']));
  await Promise.all([usual.host.facts(signal), optional.host.facts(signal)]);
  expect([usual.notices, optional.notices]).toEqual([[], [expect.stringContaining('without DynamicForward for')]]);

  const essential = await testHost(await routeWith(sshd, ['KnownHostsCommand /bin/true']));
  expect(await failureOf(essential.host.facts(signal))).toMatchObject({
    cause: expect.stringContaining('KnownHostsCommand'),
    remedy: expect.stringContaining('system ssh'),
  });
});

test('SetEnv and SendEnv give the server what `ssh` gives it, and a variable that it declines stops nothing', async () => {
  const sshd = await testServer({ config: ['AcceptEnv OK_*', 'AllowAgentForwarding no'] });
  const route = await routeWith(sshd, [
    'SetEnv DECLINED=1 OK_SET="a b=$(c) ü" OK_EMPTY= OK_BOTH=set',
    'SendEnv OK_SENT? OK_BOTH OK_ABSENT ALSO_DECLINED OK_TAKEN_BACK',
    'SendEnv -OK_TAKEN*',
    // The first session is refused for this, so that a second has to offer them again.
    'ForwardAgent yes',
    `IdentityAgent ${join(sshd.folder, 'gone')}`,
  ]);
  const env = { OK_SENT1: 'one\ntwo', OK_SENT22: 'x', OK_BOTH: 'sent', ALSO_DECLINED: 'x', OK_TAKEN_BACK: 'x' };
  const config = route.type === 'ssh' ? (route.sshConfig ?? '') : '';
  for (const each of [route, { type: 'prefix' as const, argv: ['ssh', '-F', config, 'testbox'] }]) {
    const { host, notices } = await testHost(each, { env });
    const arrived = Object.entries((await host.facts(signal)).env).filter(([name]) => /^OK_|DECLINED/.test(name));
    expect(Object.fromEntries(arrived)).toEqual({
      OK_SET: 'a b=$(c) ü',
      OK_EMPTY: '',
      OK_BOTH: 'set',
      OK_SENT1: 'one\ntwo',
    });
    expect(notices.join()).not.toMatch(/SetEnv|SendEnv/);
  }
});

test('a broken config, a bad destination and a missing prefix are not retried', async () => {
  const sshConfig = await writeLines(join(await testFolder(), 'config'), ['NoSuchKeyword yes']);
  for (const [route, words] of [
    [testbox(sshConfig), 'nosuchkeyword'],
    [{ type: 'ssh', destination: 'two words', sshConfig }, 'not an SSH destination'],
    [{ type: 'prefix', argv: ['no-such-program'] }, 'no-such-program does not exist'],
  ] satisfies [Parameters<typeof testHost>[0], string][]) {
    const { host } = await testHost(route);
    expect(JSON.stringify(await failureOf(host.facts(signal)))).toContain(words);
    await expect.poll(() => host.status.type).toBe('lost');
  }
});

test('no route to a host points to the Local Network setting on macOS only', () => {
  const error = Object.assign(new Error('connect EHOSTUNREACH'), { code: 'EHOSTUNREACH' });
  expect(reachFailure('nas', error, 'darwin').failure.remedy).toContain('Local Network');
  expect(reachFailure('nas', error, 'linux').failure.remedy).not.toContain('Local Network');
});

test('aliases come from the config and its includes, without patterns', async () => {
  const home = await testFolder();
  const local = localHost(home);
  onTestFinished(() => local.close());
  expect(await sshAliases(local, undefined, signal)).toEqual([]);
  await mkdir(join(home, '.ssh', 'conf.d'), { recursive: true });
  await writeLines(join(home, '.ssh', 'config'), [
    'Include conf.d/*.conf ~/missing',
    'Host a "b" *.c !d # e',
    ' HostName f',
  ]);
  await writeLines(join(home, '.ssh', 'conf.d', 'work.conf'), ['host=work a', 'Include config']);
  await writeLines(join(home, '.ssh', 'conf.d', 'work.old'), ['Host old']);
  expect(await sshAliases(local, undefined, signal)).toEqual(['work', 'a', 'b']);
});
