import { execFileSync } from 'node:child_process';
import { cp, mkdir, readdir, truncate, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { gitBranch } from '#main/host/git';
import { GuardedHost } from '#main/host/guarded-host';
import { localHost, signal, testFolder, testHost } from './rig';

const REPOSITORIES = `
git() { command git -c user.name=a -c user.email=a@example.com -c protocol.file.allow=always "$@"; }
git init -q -b trunk lib; git -C lib commit -q --allow-empty -m a
git init -q -b feature/é repo; git init -q -b unborn empty
cd repo; mkdir -p deep/er ../plain; git commit -q --allow-empty -m a
git worktree add -q -b side ../tree; git worktree add -q --detach ../detached
git submodule -q add ../lib module
ln -s repo/deep ../link`;

async function thisComputer() {
  const host = localHost(await testFolder());
  onTestFinished(() => host.close());
  return host;
}

test.for([
  ['this computer', thisComputer],
  ['a server', async () => (await testHost({ type: 'prefix', argv: ['env'] })).host],
] as const)('on %s, the branch is read with no program started', async ([, makeHost]) => {
  const [host, top] = [await makeHost(), await testFolder()];
  execFileSync('sh', ['-ec', REPOSITORIES], { cwd: top, env: { PATH: process.env.PATH, HOME: top } });
  const spawn = vi.spyOn(host, 'spawn');
  const expected = {
    repo: 'feature/é',
    'repo/deep/er': 'feature/é',
    link: 'feature/é',
    'repo/module': 'trunk',
    tree: 'side',
    empty: 'unborn',
    detached: null,
    plain: null,
    'repo/gone': null,
  };
  for (const [folder, branch] of Object.entries(expected)) {
    expect([folder, await gitBranch(host, join(top, folder), signal)]).toEqual([folder, branch]);
  }
  expect(spawn).not.toHaveBeenCalled();
});

/** The tables were written by git 2.56. In `detached`, a newer table overrides the HEAD of an older one. */
async function withTables(fixture: string): Promise<string> {
  const top = await testFolder();
  await cp(join(import.meta.dirname, '../../fixtures/reftable', fixture), join(top, '.git/reftable'), {
    recursive: true,
  });
  await writeFile(join(top, '.git/HEAD'), 'ref: refs/heads/.invalid\n');
  return top;
}

test.for([
  ['sha1', 'feature/é'],
  ['sha256', 'feature/é'],
  ['detached', null],
] as const)('the branch is read from reftables (%s)', async ([fixture, branch]) => {
  expect(await gitBranch(await thisComputer(), await withTables(fixture), signal)).toBe(branch);
});

test('damaged files give no branch', async () => {
  const [host, cut, odd] = [await thisComputer(), await withTables('sha1'), await testFolder()];
  const [table = ''] = await readdir(join(cut, '.git/reftable'));
  await truncate(join(cut, '.git/reftable', table), 72);
  await mkdir(join(odd, 'loop'));
  await writeFile(join(odd, 'loop/.git'), 'gitdir: .git\n');
  await writeFile(join(odd, '.git'), Buffer.from([0, 255]));
  for (const folder of [cut, odd, join(odd, 'loop')]) expect(await gitBranch(host, folder, signal)).toBeNull();
});

test('on Windows, a .git file that names another computer is not followed', async () => {
  const host = await thisComputer();
  const info = { type: 'file', size: 1, modifiedMs: 0, executable: false } as const;
  vi.spyOn(host, 'facts').mockResolvedValue({ platform: 'win32', home: 'C:\\Users\\jo', env: {} });
  vi.spyOn(host, 'stat').mockImplementation(async (paths) => paths.map((realPath) => ({ ...info, realPath })));
  const readFile = vi.spyOn(host, 'readFile').mockResolvedValue(Buffer.from('gitdir: //nas/share/git\r\n'));
  expect(await gitBranch(new GuardedHost(host), 'C:\\repo', signal)).toBeNull();
  expect(readFile.mock.calls.map(([path]) => path)).toEqual(['C:\\repo\\.git']);
});
