import { once } from 'node:events';
import { readdir, readlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test, vi } from 'vitest';
import { GATEWAY_DAEMON } from '#main/hermes/gateway-daemon';
import type { HostFacts } from '#main/host/host';
import { LocalHost } from '#main/host/local/local-host';
import { noTerminalFailure } from '#main/host/local/no-terminal';
import { planStart } from '#main/host/local/start';
import { withExported } from '#main/host/local/windows-environment';
import { firstExecutable } from '#main/host/programs';
import type { Platform } from '#shared/platform';
import { familyOf, ONLY_THE_DAEMON, viewer } from './daemon';
import { failureOf, isAlive, signal, testFolder } from './rig';

/** This computer, taken for another system. */
async function hostOn(platform: Platform) {
  const home = await testFolder();
  const logged: string[] = [];
  const launchEnv = { HOME: home, UserProfile: 'C:\\Users\\jo', PATH: '/usr/bin:/bin', SHELL: '/bin/sh' };
  const host = new LocalHost({ platform, launchEnv, log: (_source, line) => logged.push(line) });
  onTestFinished(() => host.close());
  return { host, home, logged };
}

test.for(['linux', 'darwin'] as const)('on %s, the home is what HOME says', async (platform) => {
  const { host, home } = await hostOn(platform);
  expect(await host.facts(signal)).toMatchObject({ platform, home });
});

test('on Windows, the home is the profile folder whatever HOME says, and no login shell is asked', async () => {
  const { host } = await hostOn('win32');
  expect(await host.facts(signal)).toMatchObject({ platform: 'win32', home: 'C:\\Users\\jo' });
  expect(host.shellTrouble()).toBeNull();
});

test.for([
  ['linux', [true, false]],
  ['darwin', [true, false]],
  ['win32', [false, true]],
] as const)("on %s, a script's mode or its ending makes it a program", async ([platform, expected]) => {
  const { host, home } = await hostOn(platform);
  const [script, batch] = [join(home, 'tool'), join(home, 'tool.CMD')];
  await Promise.all([writeFile(script, '', { mode: 0o755 }), writeFile(batch, '')]);
  expect((await host.stat([script, batch], signal)).map((info) => info?.executable)).toEqual(expected);
});

test.for([
  ['linux', true],
  ['darwin', true],
  ['win32', false],
] as const)('on %s, whether a database stays open after a query is %s', async ([platform, staysOpen]) => {
  const { host, home } = await hostOn(platform);
  const path = join(home, 'state.db');
  new Sqlite(path).exec('PRAGMA journal_mode = WAL; CREATE TABLE t AS SELECT 1 AS n').close();
  for (const lane of ['page', 'scan'] as const) {
    expect(await host.query(path, [{ sql: 'SELECT n FROM t' }], signal, lane)).toEqual([[{ n: 1 }]]);
  }
  const files = (await readdir('/proc/self/fd')).map((fd) => readlink(`/proc/self/fd/${fd}`).catch(() => ''));
  expect((await Promise.all(files)).some((file) => file.startsWith(path))).toBe(staysOpen);
});

test("only Windows refuses a key that it would read as a stream or as the repository's folder", async () => {
  const [windows, mac] = [await hostOn('win32'), await hostOn('darwin')];
  for (const key of ['a:b', 'GIT~1/config']) {
    expect((await failureOf(windows.host.examine(windows.home, [key], signal))).kind).toBe('invalid');
    expect(await mac.host.examine(mac.home, [key], signal)).toEqual([null]);
  }
});

test('only Linux starts a program through bash', () => {
  const programOn = (platform: Platform) => planStart({ platform, home: '/', env: {} }, { argv: ['/bin/cat'] }).program;
  expect([programOn('linux'), programOn('darwin')]).toEqual(['/bin/bash', '/bin/cat']);
});

test("on macOS, `ps` finds a program's children and its daemon", async () => {
  const { host } = await hostOn('darwin');
  host.spareDaemons(GATEWAY_DAEMON);
  const parent = await host.spawn({ argv: ['sh', '-c', `setsid sh -c 'echo $$; exec sleep 600' & wait`] }, signal);
  const child = Number(String(await once(parent.stdout, 'data')));
  const program = await host.spawn({ argv: viewer('stays') }, signal);
  const family = await familyOf(program.stdout);
  await Promise.all([parent.end(), program.end()]);
  expect(isAlive(child)).toBe(false);
  expect(family.living()).toEqual(ONLY_THE_DAEMON);
});

test.for([
  ['no developer tools', 'exit 2', '/bin/cat'],
  ['developer tools whose folder is gone', 'echo /Library/Gone', '/bin/cat'],
  ['developer tools', 'echo /', '/usr/bin/git'],
] as const)('a Mac with %s takes the right program', async ([, xcodeSelect, expected]) => {
  const { host } = await hostOn('darwin');
  const spawn = host.spawn.bind(host);
  const spy = vi.spyOn(host, 'spawn').mockImplementation(() => spawn({ argv: ['sh', '-c', xcodeSelect] }, signal));
  expect(await firstExecutable(host, ['/usr/bin/git', '/bin/cat'], signal)).toBe(expected);
  expect(spy.mock.calls.map(([{ argv }]) => argv)).toEqual([['/usr/bin/xcode-select', '--print-path']]);
});

test.for([
  ['linux', 'apt-get install'],
  ['darwin', 'fetches it. A packaged app must be installed again. No compiler'],
  ['win32', 'fetches it. A packaged app must be installed again. No compiler'],
] as const)('on %s, a terminal with no node-pty says what to install', ([platform, remedy]) => {
  expect(noTerminalFailure(platform, new Error('No pty.node')).failure).toMatchObject({
    remedy: expect.stringContaining(remedy),
    details: 'No pty.node',
  });
});

/** As `reg export` writes a value with `%NAME%` in it. */
function expandable(text: string): string {
  const bytes = Buffer.from(`${text}\0`, 'utf16le')
    .toString('hex')
    .replace(/..(?!$)/g, '$&,');
  return `hex(2):${bytes.replace(/(?:..,){20}/g, '$&\\\r\n  ')}`;
}

test("on Windows, the registry adds what an installer has set to the launch's variables", () => {
  const launch: HostFacts = {
    platform: 'win32',
    home: 'C:\\Users\\José',
    env: { PATH: 'C:\\venv;C:\\Windows', SYSTEMROOT: 'C:\\Windows', LocalAppData: 'C:\\Users\\José\\L', Temp: 'T:\\' },
  };
  const machine = `\ufeffWindows Registry Editor Version 5.00\r\n\r\n[HKEY]\r\n"Path"=${expandable('%SystemRoot%;C:\\Git;')}\r\n`;
  const user = [
    `"Path"=${expandable('%LOCALAPPDATA%\\hermes\\bin;%TOOLS%')}`,
    '"TEMP"="U:\\\\"',
    '"Count"=dword:00000001',
    '"TOOLS"="D:\\\\my \\"tools\\""',
  ].join('\r\n');
  expect(withExported(launch, [machine, user])).toEqual({
    ...launch.env,
    PATH: 'C:\\venv;C:\\Windows;C:\\Git;C:\\Users\\José\\L\\hermes\\bin;D:\\my "tools"',
    TOOLS: 'D:\\my "tools"',
  });
});

test("on Windows, a retry asks the registry, and keeps the launch's PATH if that fails", async () => {
  const { host, logged } = await hostOn('win32');
  const { env } = await host.facts(signal);
  expect(logged).toEqual([]);
  host.probeAgain();
  expect((await host.facts(signal)).env).toEqual(env);
  expect(logged).toEqual([expect.stringMatching(/^The PATH could not be read again.*System32\\reg\.exe/)]);
});
