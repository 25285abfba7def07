import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, vi } from 'vitest';
import { findInstall } from '#main/hermes/install';
import { scriptCommand } from '#main/hermes/python';
import type { Host } from '#main/host/host';
import { signal, test } from '../../support/unit';
import { CODE, installWithoutVenv } from './later-install';

test('a later search keeps the profile, unless it finds another Hermes home', async ({ world, host }) => {
  const previous = await findInstall(host, {}, signal);
  world.write('.hermes/active_profile', 'work');
  world.write('elsewhere/active_profile', 'play');

  expect(await findInstall(host, {}, signal)).toMatchObject({ profile: 'work' });
  expect(await findInstall(host, { previous }, signal)).toMatchObject({ profile: 'default', home: world.hermesHome });
  expect(await findInstall(host, { previous, home: join(world.home, 'elsewhere') }, signal)).toMatchObject({
    profile: 'play',
  });
});

test('a Hermes with no venv is found off the PATH, ahead of a venv that it left, and is not run', async ({
  world,
  host,
}) => {
  installWithoutVenv(world);
  world.installHermes('.hermes/bin/hermes');
  world.installHermes(`${CODE}/venv/bin/hermes`);
  for (const folder of ['.local/bin', '.hermes/bin', `${CODE}/.hermes/bin`, `${CODE}/venv/bin`]) {
    const program = join(world.home, folder, 'hermes');
    expect((await findInstall(host, {}, signal)).program).toEqual([program]);
    rmSync(program);
  }
  expect(world.read('launches')).toBe('');
});

const WINDOWS_BIN = 'C:\\Users\\Jo Smith\\AppData\\Local\\hermes\\bin';
const WINDOWS_VENV = 'C:\\Users\\Jo Smith\\AppData\\Local\\hermes\\hermes-agent\\venv';
const IN_VENV = `${WINDOWS_VENV}\\Scripts\\hermes.exe`;

/** Makes the host a Windows with only these files. */
function asWindows(host: Host, files: Record<string, string>): Host {
  const env = { LOCALAPPDATA: 'C:\\Users\\Jo Smith\\AppData\\Local', PATH: 'C:\\Windows' };
  const info = { type: 'file', size: 1, modifiedMs: 0, executable: true } as const;
  vi.spyOn(host, 'facts').mockResolvedValue({ platform: 'win32', home: 'C:\\Users\\Jo Smith', env });
  vi.spyOn(host, 'stat').mockImplementation(async (paths) =>
    paths.map((realPath) => (realPath in files ? { ...info, realPath } : null)),
  );
  vi.spyOn(host, 'readFile').mockImplementation(async (path) => Buffer.from(files[path] ?? ''));
  return host;
}

const BATCH = `@echo off\r\r\n"C:\\Jo Smith\\python.exe" -I -c "import base64; exec(base64.b64decode('cGFzcw=='))" %*\r\r\n`;

test.for([
  ['hermes.exe goes first', { exe: '', cmd: BATCH }, [`${WINDOWS_BIN}\\hermes.exe`]],
  [
    'the command in hermes.cmd is run',
    { cmd: BATCH },
    ['C:\\Jo Smith\\python.exe', '-I', '-c', "import base64; exec(base64.b64decode('cGFzcw=='))"],
  ],
  [
    'it may set the code page first',
    { cmd: BATCH.replace('\n', '\nchcp 65001 >nul\r\r\n') },
    ['C:\\Jo Smith\\python.exe', '-I', '-c', expect.stringContaining('base64')],
  ],
  ["it may start the venv's hermes.exe", { cmd: `@echo off\r\n"${IN_VENV}" %*\r\n` }, [IN_VENV]],
  ['another batch file is run as it is', { cmd: `set KEY=1\r\n${BATCH}` }, [`${WINDOWS_BIN}\\hermes.cmd`]],
  ['the remedy for none names its own tool', {}, { remedy: expect.stringContaining('`where.exe hermes`') }],
] as const)('on Windows, %s', async ([, launchers, program], { host }) => {
  const files = Object.entries(launchers).map(([ending, text]) => [`${WINDOWS_BIN}\\hermes.${ending}`, text]);
  expect((await findInstall(asWindows(host, Object.fromEntries(files)), {}, signal)).program).toMatchObject(program);
});

test.for([
  ["a copy of the venv's hermes.exe", 'hermes.exe', `${WINDOWS_VENV}\\Scripts\\python.exe`],
  ["a batch file of the user's own", 'hermes.cmd', undefined],
] as const)(
  'on Windows, the extension starts in the venv unless a wrapper leads there: %s',
  async ([, name, python], { host }) => {
    const inVenv = [IN_VENV, `${WINDOWS_VENV}\\Scripts\\python.exe`, `${WINDOWS_VENV}\\pyvenv.cfg`];
    asWindows(host, Object.fromEntries([`${WINDOWS_BIN}\\${name}`, ...inVenv].map((path) => [path, ''])));
    const install = () => findInstall(host, {}, signal);
    expect((await scriptCommand({ host, install }, 'pass', signal))?.[0]).toBe(python);
  },
);
