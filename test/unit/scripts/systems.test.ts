import { execFileSync } from 'node:child_process';
import { readFileSync, statSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import lock from '../../../package-lock.json' with { type: 'json' };
import manifest from '../../../package.json' with { type: 'json' };
import { isBuilt } from '../../../scripts/node-pty.mjs';
import { invocation, quoted } from '../../../scripts/programs.mjs';
import { unmetRequirement } from '../../../scripts/requirements.mjs';
import { sandboxFlags, sandboxRemedy } from '../../../scripts/sandbox.mjs';
import { ensurePackages, howToInstall } from '../../../scripts/system-packages.mjs';

describe('requirements', () => {
  const fine = { node: '24.1.0', requiresEsm: true, platform: 'linux', arch: 'x64', kernel: '6.8.0' } as const;

  test.each(['18.20.4', '20.18.3', '21.7.3', '22.11.0'])('Node %s is told which versions will do', (node) => {
    expect(unmetRequirement({ ...fine, node, requiresEsm: undefined })).toBe(
      `Node 22.12 or later is needed, or a Node 20 from 20.19 on. This is ${node}.`,
    );
  });

  test.each([
    [{ platform: 'linux', libc: 'glibc 2.34\n' }, null],
    [
      { platform: 'linux', libc: 'glibc 2.31\n' },
      'glibc 2.34 or later is needed, as in Ubuntu 22.04 and Debian 12. This system has 2.31.',
    ],
    [{ platform: 'win32', kernel: '10.0.19045' }, null],
    [{ platform: 'win32', arch: 'ia32' }, 'Electron is built for x64 and arm64 only, and this Node is ia32.'],
    [{ platform: 'darwin', kernel: '22.1.0', arch: 'arm64' }, null],
    [{ platform: 'darwin', kernel: '21.6.0' }, 'Electron needs macOS 13 or later.'],
  ] as const)('%j: %s', (system, unmet) => {
    expect(unmetRequirement({ ...fine, ...system })).toBe(unmet);
  });
});

describe('system packages', () => {
  test.each([
    ['ID=ubuntu\nID_LIKE=debian', "sudo apt-get satisfy 'libasound2t64 | libasound2' g++"],
    ['ID=linuxmint\nID_LIKE=ubuntu', "sudo apt-get satisfy 'libasound2t64 | libasound2' g++"],
    ['VERSION_ID="9"\nID="rocky"\nID_LIKE="rhel centos fedora"', 'sudo dnf install alsa-lib gcc-c++'],
    ['ID=manjaro\nID_LIKE=arch', 'sudo pacman -S --needed alsa-lib gcc'],
    ['ID=nixos', "Install what your system has in place of Debian's libasound2, g++."],
    ['', "Install what your system has in place of Debian's libasound2, g++."],
  ])('%j gets: %s', (osRelease, advice) => {
    expect(howToInstall(['libasound2', 'g++'], osRelease)).toContain(advice);
  });

  test.each(['darwin', 'win32'] as const)('none is looked for on %s', (platform) => {
    const asked: string[] = [];
    ensurePackages({ xvfb: () => asked.push('xvfb') > 0 }, platform);
    expect(asked).toEqual([]);
  });
});

describe('the sandbox', () => {
  const runInShell = (script: string) => execFileSync('sh', ['-c', script], { encoding: 'utf8' });

  test.each(['darwin', 'win32'] as const)('needs no flag on %s, even for root', (platform) => {
    expect(sandboxFlags('/nowhere/electron', [], { platform, isRoot: true })).toEqual([]);
  });

  test('under AppArmor the remedy has a profile for that one program too, whatever its path holds', () => {
    const remedy = sandboxRemedy("/home/o'neil/[x]$y/electron", { byAppArmor: true });
    expect(remedy).toContain('AppArmor denies it user namespaces');
    expect(runInShell(/^ {2}(printf .*) \| sudo tee/m.exec(remedy)![1]!)).toBe(
      `abi <abi/4.0>, profile petasos-npm "/home/o'neil/\\[x\\]$y/electron" flags=(unconfined) { userns, }\n`,
    );
    expect(sandboxRemedy('/opt/electron', { byAppArmor: false })).not.toContain('AppArmor');
  });

  test('a helper whose path has a space is not offered, since Chromium could not start it', () => {
    const remedy = sandboxRemedy('/home/jo/My Apps/electron', { byAppArmor: false });
    expect(remedy).toContain('Move Petasos');
    expect(remedy).not.toContain('chmod');
  });

  test('a path in a remedy stays one word', () => {
    const path = `/a b/it's/$(x)"`;
    expect(runInShell(`printf %s ${quoted(path)}`)).toBe(path);
  });
});

test('only npm on Windows goes through a shell', () => {
  expect(invocation(['npm', 'ci'], 'win32')).toEqual({ program: 'npm ci', args: [], shell: true });
  expect(invocation(['C:\\Program Files\\node.exe', 'a b'], 'win32').shell).toBe(false);
  for (const platform of ['linux', 'darwin'] as const)
    expect(invocation(['npm', 'ci'], platform)).toEqual({ program: 'npm', args: ['ci'], shell: false });
});

test("every install script in the lock file has been decided, and only node-pty's is allowed", () => {
  const scripted = Object.entries(lock.packages)
    .filter(([, entry]) => 'hasInstallScript' in entry)
    .map(([path]) => path.replace(/.*node_modules\//, ''));
  // The lock file cannot say that better-sqlite3 wants no node-gyp, so npm would run it.
  const decided = Object.fromEntries([...scripted, 'better-sqlite3'].map((name) => [name, name === 'node-pty']));
  expect(manifest.allowScripts).toEqual(decided);
});

test.each(['x64', 'arm64'])('node-pty comes prebuilt for every system on %s, with a helper that can run', (arch) => {
  for (const platform of ['linux', 'darwin', 'win32'])
    expect(isBuilt('node_modules/node-pty', platform, arch)).toBe(true);
  expect(statSync(`node_modules/node-pty/prebuilds/darwin-${arch}/spawn-helper`).mode & 0o100).toBe(0o100);
});

test('the package has every script that its command loads', () => {
  const reached = new Set(['bin/petasos.mjs']);
  for (const file of reached)
    for (const [, name] of readFileSync(file, 'utf8').matchAll(/from '\.[^']*\/(.*)'/g)) reached.add(`scripts/${name}`);
  expect(manifest.files).toEqual(expect.arrayContaining([...reached].slice(1)));
});
