import { existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { SnapshotStore } from '#main/changes/snapshot-store';
import { fileFailure } from '#main/host/failures';
import { failureOf, localHost, signal, testFolder } from '../host/rig';
import { PLACES, type Project, testProject } from './project';

/** A moment that is clearly after what came before it and before what follows, though file times move in ticks. */
async function moment(): Promise<number> {
  await sleep(600);
  const now = performance.now();
  await sleep(30);
  return now;
}

/** Runs a script just before the next git command of this name, whose words are in `$@`. */
function before({ host, home, repository }: Project, name: string, script: string): void {
  const [git] = repository.command([]).argv;
  const [wrapper, once] = [join(home, 'git'), join(home, 'once')];
  writeFileSync(once, '');
  writeFileSync(
    wrapper,
    `#!/bin/sh\nif [ "$1" = ${name} -o "$3" = ${name} ] && rm ${once} 2>/dev/null; then\n${script}\nfi\nexec ${git} "$@"`,
    { mode: 0o755 },
  );
  const spawn = host.spawn.bind(host);
  vi.spyOn(host, 'spawn').mockImplementation((command, signal) =>
    spawn({ ...command, argv: command.argv.map((word) => (word === git ? wrapper : word)) }, signal),
  );
}

describe.each(PLACES)('on the %s host', (place) => {
  test('leaves what changed after `asOf` to the next snapshot', async () => {
    const names = ['early/edit', 'early/gone', 'edit', 'gone', 'dir/a', 'moved/a', 'repo/a', 'x.log', 'swap'];
    const project = await testProject(Object.fromEntries(names.map((name) => [name, name])), { place });
    const warm = await project.take();
    project.sh('echo 1 >>early/edit; rm early/gone; echo 2 >early/new; echo 3 >new');
    const asOf = await moment();
    project.sh(`echo 4 >>edit; rm -r gone dir swap; mv moved there; mkdir -p made/deep swap; echo 5 >made/deep/f
      echo 6 >swap/f; git init -q repo; echo '*.log' >.gitignore; echo 7 >.env`);
    const start = await project.take(asOf);
    expect(await project.changes({ before: warm, after: start })).toEqual([
      'M early/edit',
      'D early/gone',
      'A early/new',
      'A new',
    ]);
    expect(await project.omitted({ before: warm, after: start })).toEqual([]);

    const turn = { before: start, after: await project.take() };
    expect(await project.changes(turn)).toEqual([
      'A .gitignore',
      'D dir/a',
      'M edit',
      'D gone',
      'A made/deep/f',
      'D swap',
      'A swap/f',
      'R moved/a there/a',
    ]);
    expect(await project.omitted(turn)).toEqual(['secret .env', 'nested repo', 'ignored x.log']);
  });
});

test('ignores `asOf` where there is no snapshot before', async () => {
  const asOf = performance.now();
  const project = await testProject({ a: 'a' });
  expect(project.keysIn(await project.take(asOf))).toEqual(['a']);
});

test('keeps a file that was made before `asOf` and edited after, so that no undo deletes it', async () => {
  const project = await testProject({ a: 'a' });
  await project.take();
  project.sh('echo mine >new');
  const asOf = await moment();
  project.sh('echo more >>new');
  expect(project.keysIn(await project.take(asOf))).toEqual(['a', 'new']);
});

test('runs takes in the order asked, across stores, and none during exclusive work', async () => {
  const project = await testProject({ a: 'a' });
  const other = await project.newStore().open(project.top, signal);
  const order: string[] = [];
  const work = async () => {
    await project.repository.writeBlobs([Buffer.from('x')], signal);
    project.write({ b: 'b' });
    order.push('work');
  };
  const controller = new AbortController();
  const all = Promise.all([
    project.take().finally(() => order.push('first')),
    other.exclusive(work, signal),
    other.take({}, controller.signal).catch(() => order.push('given up')),
    project.take().finally(() => order.push('last')),
  ]);
  controller.abort();
  const [first, , , last] = await all;
  expect(order).toEqual(['given up', 'first', 'work', 'last']);
  expect(await project.changes({ before: first, after: last })).toEqual(['A b']);
});

test('a take that builds on the last gives the snapshot that a fresh one does', async () => {
  const path = fc
    .array(fc.constantFrom('a', 'b', 'c.log'), { minLength: 1, maxLength: 3 })
    .map((names) => names.join('/'));
  const action = fc.constantFrom(
    'clear $1; echo $$ >$1',
    'test -f $1 && echo more >>$1',
    'test -f $1 && seq 99 >$1',
    'test -f $1 && chmod 600 $1',
    'clear $1',
    'clear $1; mkdir $1',
    'clear $1; ln -s nowhere $1',
    'test -e $1 && mv $1 moving && clear $2 && mv moving $2',
    'test -d $1 && mkdir $1/.git',
    'rmdir $1/.git',
    'echo "*.log" >$(dirname $1)/.gitignore',
    'echo "b/" >$(dirname $1)/.gitignore',
    'rm $(dirname $1)/.gitignore',
  );
  const clear =
    'clear() { for up in $(dirname $(dirname $1)) $(dirname $1); do test -d $up || { rm -f $up; mkdir $up; }; done; rm -rf $1; }';
  const project = await testProject({}, { limits: { fileBytes: 100 } });
  const root = await testFolder();
  const fresh = new SnapshotStore({
    host: project.host,
    root: async () => root,
    log: () => undefined,
    limits: { fileBytes: 100 },
  });
  const seed = Number(process.env.TAKE_SEED ?? 1);
  const rounds = await fc.sample(fc.array(fc.tuple(action, path, path), { minLength: 1, maxLength: 5 }), {
    seed,
    numRuns: 30,
  });
  const seen = new Set<string>();
  for (const [round, steps] of rounds.entries()) {
    const script = steps.map(([action, one, two]) => `set -- ${one} ${two}; ${action}`).join('\n');
    const asOf = performance.now();
    project.sh(`set +e; ${clear}\n${script}\ntrue`);
    // Times that have settled are trusted, and only then does a take pass over a path.
    await sleep(30);
    if (round % 3 === 2) await project.take(asOf);
    const snapshot = await project.take();
    await fresh.eraseAll(signal);
    expect(snapshot, script).toBe(await (await fresh.open(project.top, signal)).take({}, signal));
    seen.add(snapshot);
  }
  expect(seen.size).toBeGreaterThan(15);
  expect(project.logged).toEqual([]);
});

test('runs one git, and lists no folder, when nothing has changed', async () => {
  const project = await testProject({ 'a/b': 'b', '.gitignore': 'x\n', x: 'x', '.env': 'e' });
  await moment();
  const first = await project.take();
  const [spawn, listNames] = [vi.spyOn(project.host, 'spawn'), vi.spyOn(project.host, 'listNames')];
  expect(await project.take()).toBe(first);
  expect([spawn.mock.calls.length, listNames.mock.calls.length]).toEqual([1, 0]);
});

describe('limits', () => {
  test('refuses too many files before it stores any or has seen them all, and remembers until .gitignore changes', async () => {
    const project = await testProject({ a: 'CONTENT' }, { limits: { files: 20 } });
    project.sh('mkdir -p many/deeper/still; for n in $(seq 21); do echo CONTENT >many/$n; done');
    const listNames = vi.spyOn(project.host, 'listNames');
    const failure = await failureOf(project.take());
    expect(failure).toMatchObject({ kind: 'limit', cause: expect.stringContaining('more than 20 files') });
    expect(failure.remedy).toContain('.gitignore');
    expect(project.allObjects()).toBe('');
    expect(listNames.mock.calls.flatMap(([, keys]) => keys)).toEqual(['', 'many']);

    expect(await failureOf(project.take())).toEqual(failure);
    expect(listNames).toHaveBeenCalledTimes(2);
    project.write({ '.gitignore': 'many\n' });
    expect(project.keysIn(await project.take())).toEqual(['.gitignore', 'a']);
  });

  test('moving files about at the limit does not count them twice', async () => {
    const project = await testProject({}, { limits: { files: 20 } });
    project.sh('mkdir -p deep/er; for n in $(seq 20); do echo $n >deep/er/$n; done');
    expect(await project.changes(await project.turn('mv deep/er/* .'))).toHaveLength(20);
  });

  test('refuses a folder that grows too large in all, and looks again once the refusal is old', async () => {
    const project = await testProject({ 'sub/a': 'a' }, { limits: { folderBytes: 1024 * 1024, refusalMs: 0 } });
    const first = await project.take();
    project.write({ 'sub/b': Buffer.alloc(600_000), 'sub/c': Buffer.alloc(600_000) });
    expect((await failureOf(project.take())).cause).toContain('more than 1 MB');
    project.sh('rm sub/b sub/c');
    expect(await project.take()).toBe(first);
  });

  test('refuses the home folder however it is reached, the folders above it, and a missing one', async () => {
    const { store, home, top } = await testProject();
    symlinkSync(home, join(top, 'link'));
    const causes = [home, '~', join(top, 'link'), '/', dirname(home), join(top, 'gone')].map(
      async (folder) => (await failureOf(store.open(folder, signal))).cause,
    );
    expect(await Promise.all(causes)).toEqual([
      ...Array.from({ length: 3 }, () => 'No snapshots are taken of the home folder.'),
      expect.stringContaining('No snapshots are taken of /,'),
      expect.stringContaining(`No snapshots are taken of ${dirname(home)},`),
      `The folder ${join(top, 'gone')} does not exist.`,
    ]);
  });

  test('says that git is missing or too old, and finds it once it is there', async () => {
    const [bin, top, root] = [await testFolder(), await testFolder(), await testFolder()];
    const host = localHost(await testFolder());
    const facts = await host.facts(signal);
    vi.spyOn(host, 'facts').mockResolvedValue({ ...facts, env: { PATH: `${bin}:.` } });
    const store = new SnapshotStore({ host, root: async () => root, log: () => undefined });
    expect((await failureOf(store.open(top, signal))).cause).toContain('git, which is not installed');
    writeFileSync(join(bin, 'git'), '#!/bin/sh\necho git version 1.8.3.1', { mode: 0o755 });
    expect((await failureOf(store.open(top, signal))).cause).toBe(
      `Snapshots need git 2.20 or later, and ${bin}/git is 1.8.`,
    );
    writeFileSync(join(bin, 'git'), '#!/bin/sh\nexec /usr/bin/git "$@"');
    expect((await store.open(top, signal)).folder).toBe(top);
    await host.close();
  });

  test("does not run a Mac's stand-in for git where the developer tools are missing", async () => {
    const [top, root] = [await testFolder(), await testFolder()];
    const host = localHost(await testFolder());
    vi.spyOn(host, 'facts').mockResolvedValue({ platform: 'darwin', home: '/Users/jo', env: { PATH: '/usr/bin' } });
    const spawn = host.spawn.bind(host);
    const spy = vi.spyOn(host, 'spawn').mockImplementation((_command, signal) => spawn({ argv: ['false'] }, signal));
    const store = new SnapshotStore({ host, root: async () => root, log: () => undefined });
    expect((await failureOf(store.open(top, signal))).remedy).toContain('xcode-select --install');
    expect(spy.mock.calls.map(([{ argv }]) => argv[0])).toEqual(['/usr/bin/xcode-select']);
    await host.close();
  });
});

const NEW_REPOSITORY =
  'git init -q new; git -C new -c user.name=a -c user.email=a@example.com commit -q --allow-empty -m a';

describe('faults', () => {
  test.each([
    ['a stale lock', 'touch index.lock'],
    ['an index that is cut short', 'truncate -s 30 index'],
    ['a shared index that is cut short', 'truncate -c -s 30 sharedindex.*'],
    ['the loss of the shared index', 'rm sharedindex.*'],
    ['an empty config', ': >config'],
    ['objects that are cut short', 'for file in objects/??/*; do chmod u+w $file; truncate -s 9 $file; done'],
    ['objects that are empty', 'for file in objects/??/*; do chmod u+w $file; : >$file; done'],
    ['the loss of the whole repository', 'rm -rf "$PWD"'],
  ])('goes on after %s', async (_what, damage) => {
    const project = await testProject({ a: 'a\n', 'sub/b': 'b\n' });
    await project.take();
    // A touched index is one that this process did not write, as after a restart.
    project.sh(`echo c >c; cd ${project.gitDir}; touch index; ${damage}`);
    const start = await project.take();
    await project.repository.keep('chat', [start], signal);
    project.sh('echo more >>a; echo more >>sub/b');
    const range = { before: start, after: await project.take() };
    const files = await project.repository.list(range, signal);
    const read = await Promise.all(files.map((file) => project.repository.read(file, signal)));
    expect(read).toMatchObject([{ before: 'a\n' }, { before: 'b\n' }]);
  });

  test.each([
    ['vanishes', 'rm new', []],
    ['becomes a repository', `rm new; env -i PATH="$PATH" sh -ec '${NEW_REPOSITORY}'`, []],
    ['grows past the limit', 'yes LEFT-OUT | head -99 >new', []],
    ['is rewritten', 'echo two >new', ['A new']],
  ])('copes with a file that %s just as git is to read it', async (_what, script, changes) => {
    const project = await testProject({ a: 'a' }, { limits: { fileBytes: 100 } });
    const range = await project.turn(() => {
      project.write({ new: 'one\n' });
      before(project, 'update-index', script);
    });
    expect(existsSync(join(project.home, 'once'))).toBe(false);
    expect(await project.changes(range)).toEqual(changes);
    project.sh('rm -rf new; echo end >new');
    expect(project.keysIn(await project.take())).toEqual(['a', 'new']);
  });

  test('sees an edit that came just after git read the file', async () => {
    const project = await testProject({ a: 'one' });
    before(project, 'write-tree', `printf two >${project.at('a')}`);
    expect(await project.changes(await project.turn('true'))).toEqual(['M a']);
  });

  test('sees an edit that came just after git read the file again', async () => {
    const project = await testProject({ a: 'one' });
    await project.take();
    project.write({ a: 'two' });
    before(project, 'write-tree', `printf six >${project.at('a')}`);
    expect(await project.changes(await project.turn('true'))).toEqual(['M a']);
  });

  test('goes on after a take was given up halfway', async () => {
    const project = await testProject({ a: 'a' });
    const first = await project.take();
    project.write({ b: 'b' });
    const controller = new AbortController();
    vi.spyOn(project.host, 'readStarts').mockImplementationOnce(async () => {
      controller.abort(new Error('Given up'));
      return ['b'];
    });
    await expect(project.repository.take({}, controller.signal)).rejects.toThrow('Given up');
    expect(await project.changes({ before: first, after: await project.take() })).toEqual(['A b']);
  });

  test('says that the folder has gone, and goes on when it is back', async () => {
    const project = await testProject({ 'app/a': 'a' }, { subfolder: 'app' });
    const first = await project.take();
    project.sh('rm -r app');
    expect((await failureOf(project.take())).cause).toBe(`The folder ${project.at('app')} does not exist.`);
    mkdirSync(project.at('app'));
    expect(await project.changes({ before: first, after: await project.take() })).toEqual(['D a']);
  });

  test.each(['diff-files', 'update-index', 'write-tree'])(
    'says that the disk is full when %s finds it so, and goes on later',
    async (name) => {
      const project = await testProject({ a: 'a' });
      const first = await project.take();
      project.write({ b: 'b' });
      // Every write to /dev/full fails as one to a full disk does, so git words the failure itself.
      before(project, name, 'exec git hash-object -w --stdin </dev/null >/dev/full');
      expect(await failureOf(project.take())).toMatchObject({
        cause: 'The disk that holds the snapshots is full.',
        remedy: expect.stringContaining(project.root),
      });
      expect(await project.changes({ before: first, after: await project.take() })).toEqual(['A b']);
    },
  );

  test('does not remember a disk that was full as a folder that is too large', async () => {
    const project = await testProject({ a: 'a' });
    vi.spyOn(project.host, 'writeFile').mockImplementationOnce(async (path) => {
      throw fileFailure(path, { code: 'ENOSPC' });
    });
    expect((await failureOf(project.take())).cause).toBe('The disk that holds the snapshots is full.');
    expect(project.keysIn(await project.take())).toEqual(['a']);
  });

  test('goes on when the shared index is lost between two takes of one run', async () => {
    const project = await testProject({ a: 'a\n', b: 'b\n' });
    const range = await project.turn(() => project.sh(`echo more >>a; rm ${project.gitDir}/sharedindex.*`));
    expect(await project.changes(range)).toEqual(['M a']);
    expect(project.logged).toEqual([expect.stringContaining('sharedindex')]);
  });

  test('goes on after git was killed while it held the lock on the index', async () => {
    const project = await testProject({ a: 'a' });
    const first = await project.take();
    project.write({ b: 'b' });
    const script = 'sleep 30 | git "$@" & until [ -e "$GIT_DIR/index.lock" ]; do :; done; kill -9 $!; exit 137';
    before(project, 'update-index', script);
    expect(await project.changes({ before: first, after: await project.take() })).toEqual(['A b']);
    expect(project.logged).toEqual([expect.stringContaining('tried again')]);
  });
});
