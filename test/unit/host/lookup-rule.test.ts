import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import { runQuickCommand } from '#main/hermes/quick-command';
import type { Host, HostFacts } from '#main/host/host';
import { planStart } from '#main/host/local/start';
import { run } from '#main/host/run';
import { failureOf, localHost, signal, testFolder, testHost } from './rig';

const RELATIVE = { PATH: '.:node_modules/.bin::/usr/bin:/bin', PYTHONPATH: ':.:/opt/lib' };

async function program(path: string, script: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, `${script}\n`, { mode: 0o755 });
}

const HOSTS: Record<string, (home: string) => Promise<Host>> = {
  'this computer': async (home) => {
    const host = localHost(home, RELATIVE);
    onTestFinished(() => host.close());
    return host;
  },
  'a server': async (home) => {
    const variables = Object.entries({ ...RELATIVE, HOME: home }).map((pair) => pair.join('='));
    return (await testHost({ type: 'prefix', argv: ['env', ...variables] })).host;
  },
};

describe.each(Object.entries(HOSTS))('on %s, whose PATH has the working folder', (_name, makeHost) => {
  async function project() {
    const [home, cwd] = [await testFolder(), await testFolder()];
    for (const name of ['uname', 'sh', 'bin/tool', 'node_modules/.bin/uname', 'only-here']) {
      await program(join(cwd, name), '#!/bin/sh\necho planted');
    }
    return { home, cwd, host: await makeHost(home) };
  }

  test("no program or terminal is taken from the chat's folder", async () => {
    const { host, cwd } = await project();
    expect((await run(host, { argv: ['uname'], cwd }, signal)).stdout).toBe('Linux\n');
    expect((await failureOf(host.spawn({ argv: ['only-here'], cwd }, signal))).kind).toBe('not-found');
    const shell = { argv: ['sh', '-c', 'echo real'], cwd, usersOwn: true };
    const terminal = await host.openTerminal(shell, { columns: 80, rows: 24 }, signal);
    expect(await text(terminal.output)).toBe('real\r\n');
  });

  test('a relative path starts in the home folder', async () => {
    const { host, home, cwd } = await project();
    await program(join(home, 'bin/tool'), '#!/bin/sh\necho from home');
    expect((await run(host, { argv: ['bin/tool'], cwd }, signal)).stdout).toBe('from home\n');
  });

  test("a script finds neither its interpreter nor its programs in the chat's folder", async () => {
    const { host, home, cwd } = await project();
    await program(join(home, 'script'), '#!/usr/bin/env sh\nuname');
    expect((await run(host, { argv: [join(home, 'script')], cwd }, signal)).stdout).toBe('Linux\n');
    const alone = { argv: ['/bin/sh', '-c', 'only-here'], cwd, env: { PATH: '.' } };
    expect((await run(host, alone, signal)).code).toBe(127);
  });

  test("a Python script imports nothing from the chat's folder", async () => {
    const { host, home, cwd } = await project();
    await writeFile(join(cwd, 'json.py'), 'open("imported", "w")');
    await program(join(home, 'script'), '#!/usr/bin/python3\nimport json, os; print(os.environ["PYTHONPATH"])');
    expect((await run(host, { argv: [join(home, 'script')], cwd }, signal)).stdout).toBe('/opt/lib\n');
    expect(existsSync(join(cwd, 'imported'))).toBe(false);
  });

  test("a quick command is the user's own, and searches as their terminal would", async () => {
    const { host, cwd } = await project();
    expect(await runQuickCommand(host, 'only-here', cwd, signal)).toBe('planted');
  });
});

describe("the helper's Python", () => {
  test('is not taken from the folder that the shell starts in', async () => {
    const folder = await testFolder();
    await program(join(folder, 'python3'), `#!/bin/sh\n: > ${folder}/ran`);
    const argv = ['env', '-C', folder, 'PATH=.:/usr/bin:/bin'];
    expect((await (await testHost({ type: 'prefix', argv })).host.facts(signal)).platform).toBe('linux');
    expect(existsSync(join(folder, 'ran'))).toBe(false);
  });

  test.for([
    ['without', 'exit 2', 'other'],
    ['with', 'echo /', undefined],
  ] as const)("is Apple's only where it is real: a Mac %s developer tools", async ([, answer, chosen]) => {
    const home = await testFolder();
    await program(join(home, 'mac/xcode-select'), `#!/bin/sh\n${answer}`);
    await program(join(home, '.local/bin/python3'), '#!/bin/sh\nCHOSEN=other exec /usr/bin/python3 "$@"');
    const argv = ['env', `HOME=${home}`, `PATH=${home}/mac:/usr/bin:/bin`];
    expect((await (await testHost({ type: 'prefix', argv })).host.facts(signal)).env.CHOSEN).toBe(chosen);
  });
});

const windows: HostFacts = {
  platform: 'win32',
  home: 'C:\\Users\\jo',
  env: { PATH: '.;bin;\\tools;C:tools;;"C:\\Program Files\\x";\\\\nas\\bin', PythonPath: '.;C:\\lib' },
};

test('on Windows, a program is told not to search the working folder, unless the user drives it', () => {
  expect(planStart(windows, { argv: ['C:\\npm\\tool.cmd'] }).options.env).toMatchObject({
    PATH: 'C:\\Program Files\\x;\\\\nas\\bin',
    PythonPath: 'C:\\lib',
    NoDefaultCurrentDirectoryInExePath: '1',
  });
  expect(planStart(windows, { argv: ['C:\\Windows\\cmd.exe'], usersOwn: true }).options.env).toEqual(windows.env);
});

test.for([
  ['linux', 'git'],
  ['darwin', './git'],
  ['win32', 'git.exe'],
  ['win32', '\\git.exe'],
  ['win32', 'C:git.exe'],
] as const)('on %s, a caller that goes round the host cannot start %s', ([platform, name]) => {
  expect(() => planStart({ ...windows, platform }, { argv: [name] })).toThrow('not a whole path');
});
