import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { SnapshotStore } from '#main/changes/snapshot-store';
import { PathMatcher } from '#main/chat/file-index/path-matcher';
import { type WalkPlan, walkFolder } from '#main/chat/file-index/walk';
import type { Host } from '#main/host/host';
import { pathOf } from '#main/host/keys';
import { localHost, signal, testbox, testFolder, testHost, testServer } from '../host/rig';

function write(folder: string, files: Record<string, string>) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}

const git = (cwd: string, ...args: string[]) => execFileSync('git', args, { cwd, env: { PATH: '/usr/bin:/bin' } });

async function walk(host: Host, folder: string, plan: Partial<WalkPlan> = {}) {
  const root = await testFolder();
  const ours = await new SnapshotStore({ host, root: async () => root, log: () => undefined }).emptyRepository(signal);
  const { keys, isCut } = await walkFolder({ host, folder, git: ours, maxPaths: 100, signal, ...plan });
  return {
    files: keys
      .map(pathOf)
      .filter((path) => !path.endsWith('/'))
      .sort(),
    isCut,
  };
}

const places = {
  'on this computer': async () => {
    const host = localHost(await testFolder());
    onTestFinished(() => host.close());
    return host;
  },
  'over SSH': async () => (await testHost(testbox((await testServer()).sshConfig))).host,
};

describe.each(Object.entries(places))('%s', (_name, connect) => {
  test('what a repository ignores stays out, and its config runs nothing', async () => {
    const [host, folder] = await Promise.all([connect(), testFolder()]);
    write(folder, {
      '.gitignore': '*.log\ngenerated/\n',
      'a.log': '',
      'kept.log': '',
      'gone.ts': '',
      'generated/x.ts': '',
      'generated/inner/y.ts': '',
      'node_modules/p/index.js': '',
      'src/résumé.md': '',
      'src/b.log': '',
      'src/other/.gitignore': '*.tmp\n',
      'src/other/c.txt': '',
      'src/other/d.tmp': '',
      hook: `#!/bin/sh\ntouch "${folder}/ran"\n`,
    });
    chmodSync(join(folder, 'hook'), 0o755);
    git(folder, 'init', '-q');
    git(folder, 'add', '-f', 'kept.log', 'gone.ts');
    git(folder, 'config', 'core.fsmonitor', join(folder, 'hook'));
    git(join(folder, 'src/other'), 'init', '-q');
    rmSync(join(folder, 'gone.ts'));

    const inSrc = ['other/.gitignore', 'other/c.txt', 'résumé.md'];
    const all = ['.gitignore', 'hook', 'kept.log', ...inSrc.map((path) => `src/${path}`)];
    expect((await walk(host, folder)).files).toEqual(all);
    expect((await walk(host, join(folder, 'src'))).files).toEqual(inSrc);
    expect((await walk(host, join(folder, 'generated'))).files).toEqual(['inner/y.ts', 'x.ts']);
    expect((await walk(host, join(folder, 'generated/inner'))).files).toEqual(['y.ts']);
    expect(existsSync(join(folder, 'ran'))).toBe(false);

    const outside = await testFolder();
    write(outside, { 'e.log': '' });
    symlinkSync(outside, join(folder, 'linked'));
    expect((await walk(host, join(folder, 'linked'))).files).toEqual(['e.log']);
  });

  test('what a repository within tracks is found, whatever rule names it', async () => {
    const [host, folder] = await Promise.all([connect(), testFolder()]);
    const tracked = ['.gitignore', 'kept.log', 'lib/a.ts', 'package.json'];
    write(folder, { '.gitignore': 'lib/\n*.json\n', 'lib/b.ts': '' });
    git(folder, 'init', '-q');
    const inner = ['clone', 'deps/modulé'];
    for (const name of inner) {
      const files = Object.fromEntries([...tracked, 'other.log'].map((path) => [path, '*.log\n']));
      write(join(folder, name), files);
      git(
        join(folder, name),
        'init',
        '-q',
        ...(name === 'clone' ? [] : ['--separate-git-dir', join(folder, '.git/m')]),
      );
      git(join(folder, name), 'add', '-f', ...tracked);
    }
    const paths = inner.flatMap((name) => tracked.map((path) => `${name}/${path}`));
    expect((await walk(host, folder)).files).toEqual(['.gitignore', ...paths]);
  });

  test('a partial clone fetches nothing, and so runs no program that its config names', async () => {
    const [host, folder] = await Promise.all([connect(), testFolder()]);
    write(folder, { 'a.ts': '' });
    git(folder, 'init', '-q');
    git(folder, 'update-index', '--add', '--cacheinfo', `100644,${'1'.repeat(40)},.gitignore`);
    git(folder, 'update-index', '--skip-worktree', '.gitignore');
    const origin = { url: folder, promisor: 'true', uploadpack: `touch '${folder}/ran'; false` };
    for (const [name, value] of Object.entries(origin)) git(folder, 'config', `remote.origin.${name}`, value);
    expect((await walk(host, folder)).files).toContain('a.ts');
    expect(existsSync(join(folder, 'ran'))).toBe(false);
  });

  test('nothing that a config or a .git file names is opened', async () => {
    const [host, folder, elsewhere] = await Promise.all([connect(), testFolder(), testFolder()]);
    write(folder, { '.gitignore': '*.log\n', 'a.log': '', 'sub/b.ts': '' });
    git(folder, 'init', '-q');
    // Git would wait for ever at a pipe that it opened.
    execFileSync('mkfifo', ['HEAD', 'config'], { cwd: elsewhere });
    write(folder, { 'sub/.git': `gitdir: ${elsewhere}\n`, '.git/config': `[include]\npath = ${elsewhere}/config\n` });
    expect((await walk(host, folder)).files).toEqual(['.gitignore', 'sub/b.ts']);
  });

  test('with no repository or no git, packages and named folders stay out, and no link is followed', async () => {
    const [host, folder] = await Promise.all([connect(), testFolder()]);
    write(folder, {
      '.gitignore': '\uFEFFsortié/\r\n# a\r\n/tmp\r\n',
      'a/b/c.ts': '',
      'a/node_modules/p.js': '',
      'a/sortié/x': '',
      'tmp/x': '',
      'py/pyvenv.cfg': '',
      'py/lib/x.py': '',
    });
    symlinkSync(folder, join(folder, 'loop'));
    for (const plan of [{}, { git: null }])
      expect(await walk(host, folder, plan)).toEqual({ files: ['.gitignore', 'a/b/c.ts', 'loop'], isCut: false });
    expect(await walk(host, folder, { maxPaths: 5 })).toEqual({ files: ['.gitignore', 'loop'], isCut: true });
  });
});

test.for<Record<string, string>>([
  { '.config/git/ignore': '*.swp\n' },
  { '.gitconfig': '[core]\nexcludesFile = ~/mine\n', mine: '*.swp\n', '.config/git/ignore': '*.ts\n' },
])("the user's global rules count beside the repository's own (%#)", async (settings) => {
  const [home, folder] = await Promise.all([testFolder(), testFolder()]);
  write(home, settings);
  git(folder, 'init', '-q');
  write(folder, { 'a.ts': '', 'a.swp': '', 'a.log': '', '.git/info/exclude': '*.log\n' });
  const host = localHost(home);
  onTestFinished(() => host.close());
  expect((await walk(host, folder)).files).toEqual(['a.ts']);
});

test('a name that fits comes first, a built copy behind it, and a path is given as the disk spells it', () => {
  const deep = 'services/billing/src/core/InvoiceReconciler.ts';
  const stored = 'docs/Résumé 计划.md'.normalize('NFD');
  const matcher = new PathMatcher();
  const noise = Array.from({ length: 5000 }, (_, index) => `inventory/records/file${index}.ts`);
  matcher.load([...noise, 'dist/InvoiceReconciler.ts', deep, stored]);
  expect(matcher.find('invrecon', 10).slice(0, 2)).toEqual([deep, 'dist/InvoiceReconciler.ts']);
  // Each of the 5,000 has these letters too, and a shorter path.
  expect(matcher.find('ice', 10)[0]).toBe(deep);
  expect(matcher.find('bill/recon', 10)).toEqual([deep]);
  expect(['resume', 'résumé', '计划'].map((query) => matcher.find(query, 10)[0])).toEqual([stored, stored, stored]);
  matcher.load([deep]);
  expect(matcher.find('resume', 10)).toEqual([]);
});
