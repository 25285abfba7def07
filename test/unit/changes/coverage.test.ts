import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { SnapshotStore } from '#main/changes/snapshot-store';
import { signal } from '../host/rig';
import { PLACES, testProject, unprivilegedHost } from './project';

const limits = { fileBytes: 100 };
const BIG = 'LEFT-OUT '.repeat(20);

describe.each(PLACES)('on the %s host', (place) => {
  test('leaves out secrets and all else that it does not cover, and never stores their bytes', async () => {
    const secrets = ['.env', '.ENV.local', 'app/.env.production', 'id_rsa', 'ID_ED25519', 'tls.PEM', '.ssh/work'];
    const covered = ['.env.example', '.env.local.sample', '.gitignore', 'id_rsa.pub', 'src/venv/a.py'];
    const leftOut = [
      ...secrets,
      'a.log',
      'node_modules/x/i.js',
      'py/pyvenv.cfg',
      'py/lib.py',
      'inner/f',
      '.petasos-undo-1',
    ];
    const project = await testProject(
      {
        ...Object.fromEntries([...covered.map((path) => [path, '']), ...leftOut.map((path) => [path, 'LEFT-OUT'])]),
        '.gitignore': '*.log\n!.env\n!*.PEM\n!.petasos-undo-*\n',
        deploy: '-----BEGIN OPENSSH PRIVATE KEY-----\nLEFT-OUT',
        'saved.txt': '\ufeff\r\n-----BEGIN RSA PRIVATE KEY-----\r\nLEFT-OUT',
        big: BIG,
      },
      { place, limits },
    );
    project.sh('git init -q inner; mkfifo pipe');
    const snapshot = await project.take();
    expect(project.keysIn(snapshot)).toEqual(covered);
    expect(project.allObjects()).not.toContain('LEFT-OUT');

    project.sh('ln -s "$HOME" away; ln -s src near');
    const reasons = {
      '.env': 'secret',
      deploy: 'secret',
      'new/.env': 'secret',
      'a.log': 'ignored',
      'new.log': 'ignored',
      'node_modules/x/i.js': 'ignored',
      '.git/config': 'ignored',
      big: 'too-large',
      'inner/f': 'nested',
      pipe: 'unreadable',
      'away/file': 'outside',
      '../other': 'outside',
      'near/venv/a.py': null,
      'new/file': null,
    };
    const paths = Object.keys(reasons).map((path) => project.at(path));
    expect(await project.repository.whyOmitted(snapshot, paths, signal)).toEqual(Object.values(reasons));
    expect(project.logged).toEqual([]);
  });

  test('does not call it an add or a delete when a turn changes the ignore rules', async () => {
    const files = { '.gitignore': 'build/\n*.log\n', 'build/out': 'o', 'sub/a.log': 'a', 'sub/notes': 'n' };
    const project = await testProject(files, { place });
    const range = await project.turn('echo notes >.gitignore; echo new >new.log; cp build/out copy');
    expect(await project.changes(range)).toEqual(['M .gitignore', 'A copy', 'A new.log']);
    expect(await project.omitted(range)).toEqual(['ignored build', 'ignored sub/a.log', 'ignored sub/notes']);
    const [differences = []] = await project.repository.differences([range], signal);
    expect(differences.map(({ key }) => key)).toEqual(['.gitignore', 'copy', 'new.log']);

    expect(await project.changes(await project.turn('echo more >>build/out'))).toEqual(['M build/out']);
    expect(await project.changes(await project.turn('rm .gitignore'))).toEqual(['D .gitignore']);
    expect(project.keysIn(await project.take())).toContain('sub/notes');
  });
});

test.each([
  ['grows past the limit', 'seq 100 >>sub/small', 'echo x >sub/small', 'too-large sub/small'],
  ['comes into a new repository', 'git init -q sub', 'rm -rf sub/.git', 'nested sub'],
  ['becomes a key', 'echo "-----BEGIN PRIVATE KEY-----" >sub/small', 'echo x >sub/small', 'secret sub/small'],
  ['becomes a pipe', 'rm sub/small; mkfifo sub/small', 'rm sub/small; echo x >sub/small', 'unreadable sub/small'],
])('tells of a file that %s and back, and lists no change', async (_what, there, back, told) => {
  const project = await testProject({ 'sub/small': 'x', other: 'x' }, { limits });
  for (const [script, keys] of [
    [there, ['other']],
    [back, ['other', 'sub/small']],
  ] as const) {
    const range = await project.turn(script);
    expect(project.keysIn(range.after)).toEqual(keys);
    expect(await project.changes(range)).toEqual([]);
    expect(await project.omitted(range)).toEqual([told]);
  }
});

test.each(['sub/file', 'sub'])('takes %s for left out, not deleted, while it cannot be read', async (path) => {
  const project = await testProject({ 'sub/file': 'x', other: 'x' }, { host: unprivilegedHost });
  for (const mode of ['000', '755']) {
    const range = await project.turn(`chmod ${mode} ${path}; echo ${mode} >other`);
    expect(await project.changes(range)).toEqual(['M other']);
    expect(await project.omitted(range)).toEqual([`unreadable ${path}`]);
  }
});

test('tells which omitted paths changed, appeared or went, and not those that stayed', async () => {
  const files = { '.gitignore': '.env\n*.log\n', '.env': 'a', 'a.key': 'a', 'b.key': 'b', big: BIG, 'old/f': 'f' };
  const project = await testProject(files, { limits });
  project.sh('git init -q old');
  const range = await project.turn('echo b >.env; rm a.key; seq 99 >huge; git init -q new; touch x.log old/g');
  expect(await project.omitted(range)).toEqual(['secret .env', 'secret a.key', 'too-large huge', 'nested new']);
  expect(await project.omitted(await project.turn('true'))).toEqual([]);
});

test('lists a deletion of a file that the same turn began to ignore, since nothing stands in its place', async () => {
  const project = await testProject({ 'a.log': 'a' });
  expect(await project.changes(await project.turn('echo "*.log" >.gitignore; rm a.log'))).toEqual([
    'A .gitignore',
    'D a.log',
  ]);
});

test('covers a file that takes the name of an ignored folder', async () => {
  const project = await testProject({ '.gitignore': 'build/\n', 'build/x': 'x' });
  expect(project.keysIn((await project.turn('rm -r build; echo x >build')).after)).toEqual(['.gitignore', 'build']);
});

test('follows a .gitignore with a byte order mark and CRLF, and one that ignores itself', async () => {
  const files = {
    '.gitignore': '\ufeff*.log\r\nout/\r\n',
    'a.log': '',
    'out/a': '',
    'tmp/.gitignore': '*\n',
    'tmp/a': '',
  };
  const project = await testProject(files);
  expect(project.keysIn(await project.take())).toEqual(['.gitignore']);
  expect(project.keysIn((await project.turn('echo .gitignore >tmp/.gitignore')).after)).toEqual([
    '.gitignore',
    'tmp/a',
  ]);
});

test('follows the rules of the repository around a subfolder, as they change', async () => {
  const files = {
    '.gitignore': '*.log\n/app/dist\n',
    'app/a.log': '',
    'app/dist/x': '',
    'app/mine': '',
    'app/kept': '',
  };
  const project = await testProject(files, { subfolder: 'app' });
  project.sh('git init -q; echo mine >>.git/info/exclude');
  expect(project.keysIn(await project.take())).toEqual(['kept']);
  const range = await project.turn('echo kept >.git/info/exclude');
  expect(project.keysIn(range.after)).toEqual(['mine']);
  expect(await project.changes(range)).toEqual([]);
});

test("follows the exclude file of a worktree's repository", async () => {
  const project = await testProject({ 'main/a': 'a', 'tree/.keep': '' }, { subfolder: 'tree' });
  project.sh('rm tree/.keep; cd main; git init -q; git add a; git commit -qm a; git worktree add -q ../tree');
  project.sh('echo mine >main/.git/info/exclude; touch tree/mine');
  expect(project.keysIn(await project.take())).toEqual(['a']);
});

test.each(['repo', 'repo/app', 'tree'])(
  "in %s, covers what the user's git tracks though a rule names it",
  async (subfolder) => {
    const tracked = ['dist/kept.js', 'kept.log', 'node_modules/patched/i.js'];
    const project = await testProject({
      'repo/.gitignore': 'dist/\n*.log\n',
      ...Object.fromEntries([...tracked, '.env'].map((path) => [`repo/app/${path}`, path])),
    });
    project.sh('cd repo; git init -q; git add -f .; git commit -qm a; git worktree add -q ../tree');
    project.repository = await project.store.open(project.at(subfolder), signal);
    const app = subfolder.endsWith('app') ? '' : 'app/';
    const range = await project.turn(`cd ${subfolder}/${app}; mkdir node_modules/other
    for file in ${tracked.join(' ')} .env dist/new.js new.log node_modules/other/i.js; do echo more >>$file; done`);
    expect(await project.changes(range)).toEqual(tracked.map((path) => `M ${app}${path}`));
  },
);

test("goes by the rules alone where the user's index is damaged", async () => {
  const project = await testProject({ '.gitignore': '*.log\n', 'a.log': '' });
  project.sh('git init -q; git add -f .; echo damaged >.git/index');
  expect(project.keysIn(await project.take())).toEqual(['.gitignore']);
});

test.each(['*', 'scratch/', 'scratch/x/*'])(
  'covers a folder that the repository around it ignores by %s',
  async (rule) => {
    const files = { '.gitignore': rule, 'scratch/x/.gitignore': 'b\n', 'scratch/x/a': '', 'scratch/x/b': '' };
    const project = await testProject(files, { subfolder: 'scratch/x' });
    project.sh('git init -q');
    expect(project.keysIn(await project.take())).toEqual(['.gitignore', 'a']);
  },
);

test('leaves out its own root where that lies in the folder', async () => {
  const project = await testProject({ a: 'a' });
  const store = new SnapshotStore({
    host: project.host,
    root: async () => project.at('state/snap'),
    log: () => undefined,
  });
  project.repository = await store.open(project.top, signal);
  expect(await project.changes(await project.turn('echo b >b'))).toEqual(['A b']);
  expect(existsSync(project.at('state/snap'))).toBe(true);
});

test("does not follow the user's own global ignore file", async () => {
  const project = await testProject({ 'notes.txt': 'x' });
  project.sh('mkdir -p ~/.config/git');
  writeFileSync(join(project.home, '.config/git/ignore'), '*.txt\n');
  expect(project.keysIn(await project.take())).toEqual(['notes.txt']);
});
