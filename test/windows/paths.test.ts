import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SnapshotStore } from '#main/changes/snapshot-store';
import { FileIndex } from '#main/chat/file-index/file-index';
import { fileVersions, viewFile } from '#main/host/file-view';
import { GuardedHost } from '#main/host/guarded-host';
import { checkFolder, resolveIn } from '#main/host/paths';
import { sshAliases } from '#main/host/remote/aliases';
import { resolveTarget } from '#main/host/remote/ssh/config';
import { signal, test } from './computer.ts';

/** `C:\Users` as Git Bash writes it, `/c/Users`. */
const asInGitBash = (path: string) => `/${path[0]!.toLowerCase()}${path.slice(2).replaceAll('\\', '/')}`;

test('the home is the profile folder, whatever HOME says', async ({ env, host, home, project }) => {
  env.HOME = project;
  assert.equal((await host.facts(signal)).home, home);
  assert.equal(await checkFolder(host, '~\\my project', signal), project);
});

test('a file is found by each way to write its path', async (computer) => {
  const { host, project } = computer;
  const file = computer.write(join(project, 'docs/Straße 1.txt'), 'one\r\n');
  const ways = [
    file,
    file.replaceAll('\\', '/'),
    file.toLowerCase(),
    asInGitBash(file),
    'docs\\Straße 1.txt',
    './docs/Straße 1.txt',
    '~/my project/docs/Straße 1.txt',
  ];
  const view = await viewFile(new GuardedHost(host), file, undefined, signal);
  assert.deepEqual(view?.content, { type: 'text', text: 'one\r\n', isUtf8: true });
  assert.deepEqual(await fileVersions(host, project, [...ways, 'docs\\other.txt'], signal), [
    ...ways.map(() => view.version),
    null,
  ]);
});

test('a share or a device that a reply names is refused', async ({ host, project }) => {
  const [facts, guarded] = [await host.facts(signal), new GuardedHost(host)];
  for (const path of [
    '\\\\nas.invalid\\share\\a.png',
    '//nas.invalid/share/a.png',
    '\\\\?\\UNC\\nas.invalid\\a',
    '\\\\.\\pipe\\a',
  ])
    assert.ok(await guarded.barrierOf(resolveIn(facts, project, path), signal), path);
});

test('a file is replaced in one step, and leaves nothing beside it', async ({ host, project }) => {
  const file = join(project, 'new folder/config.yaml');
  for (const text of ['one', 'two']) await host.writeFile(file, Buffer.from(text), signal);
  assert.equal(readFileSync(file, 'utf8'), 'two');
  assert.deepEqual(await host.list(join(file, '..'), signal), [{ name: 'config.yaml', type: 'file' }]);
});

test('@ finds a file in a folder below', async (computer) => {
  computer.write(join(computer.project, 'src/Größe/index.ts'), '');
  const life = new AbortController();
  computer.closers.push(() => life.abort());
  const root = async () => join(computer.home, 'snapshots');
  const snapshots = new SnapshotStore({ host: computer.host, root, log: () => undefined });
  const index = new FileIndex(computer.host, snapshots, computer.project, life.signal, assert.ifError);
  await index.refresh();
  assert.deepEqual((await index.find('index', 5)).paths, ['src/Größe/index.ts']);
});

test("an SSH config's includes are read by a drive, by Git Bash's path and from ~/.ssh", async (computer) => {
  const at = (name: string) => computer.write(join(computer.home, '.ssh', name), `Host ${name}\r\n`);
  at('relative');
  const config = `Include "${at('drive')}"\r\nInclude "${asInGitBash(at('bash'))}"\r\nInclude rel*\r\nHost own\r\n`;
  computer.write(join(computer.home, '.ssh/config'), config);
  assert.deepEqual(await sshAliases(computer.host, undefined, signal), ['drive', 'bash', 'relative', 'own']);
});

test('the files that `ssh -G` names are those that it means', async (computer) => {
  const known = computer.write(join(computer.home, '.ssh/known_hosts'), 'known');
  const listing = `userknownhostsfile ${asInGitBash(known)} ~/.ssh/known_hosts ${known}\r\nglobalknownhostsfile /dev/null\r\n`;
  computer.program(join(computer.bin, 'ssh.exe'), `process.stdout.write(${JSON.stringify(listing)})`);
  const target = await resolveTarget(computer.host, 'box', undefined, signal);
  assert.deepEqual(target.files('userknownhostsfile'), [known, known, known]);
  assert.deepEqual(
    target.files('globalknownhostsfile').map((path) => readFileSync(path, 'utf8')),
    [''],
  );
});
