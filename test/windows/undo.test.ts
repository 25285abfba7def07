import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { applyRange } from '#main/changes/apply';
import { SnapshotStore } from '#main/changes/snapshot-store';
import { signal, test } from './computer.ts';

const hasGit = spawnSync('git', ['--version']).status === 0;

const blobOf = (text: string) => createHash('sha1').update(`blob ${text.length}\0${text}`).digest('hex');

test('files are swapped: a read-only one, one in a new folder, and one that goes', async (computer) => {
  const { host, project } = computer;
  const locked = computer.write(join(project, 'locked.txt'), 'new\r\n');
  chmodSync(locked, 0o444);
  const { mode } = statSync(computer.write(join(project, 'added/file.txt'), 'added'));
  const key = Buffer.from('Größe/back.txt').toString('latin1');
  const [from, added] = await host.examine(project, ['locked.txt', 'added/file.txt'], signal);
  assert.deepEqual([from?.blob, added?.blob], [blobOf('new\r\n'), blobOf('added')]);

  // It answers as `git cat-file --batch` does.
  const source = `require('readline').createInterface(process.stdin).on('line', () => process.stdout.write('5\\nold\\r\\n\\n'))`;
  const old = blobOf('old\r\n');
  const replacements = [
    { key: 'added/file.txt', from: { blob: blobOf('added'), mode }, to: null },
    { key: 'locked.txt', from: { blob: blobOf('new\r\n'), mode: from!.mode }, to: { blob: old, mode: from!.mode } },
    { key, from: null, to: { blob: old, mode } },
  ];
  assert.equal(await host.replaceFiles(project, replacements, { argv: [process.execPath, '-e', source] }, signal), 3);
  assert.deepEqual(readdirSync(project, { recursive: true, encoding: 'utf8' }).sort(), [
    'Größe',
    'Größe\\back.txt',
    'locked.txt',
  ]);
  assert.deepEqual([readFileSync(locked, 'utf8'), statSync(locked).mode], ['old\r\n', from!.mode]);
});

test('a name in another case is found as the disk spells it', async (computer) => {
  computer.write(join(computer.project, 'Docs/README.md'), '');
  const [found] = await computer.host.examine(computer.project, ['docs/readme.md'], signal);
  assert.equal(found?.key, 'Docs/README.md');
});

test("nothing is written by Windows' other names for .git, or outside the folder", async ({ host, project }) => {
  for (const key of ['.git./config', 'GIT~1/config', '..\\a.txt', 'C:/a.txt', 'a.txt:stream'])
    await assert.rejects(host.examine(project, [key], signal), /outside the folder or in a \.git/, key);
});

test(
  'a turn is seen in two snapshots, and undone',
  async (computer) => {
    const { host, log, project } = computer;
    computer.env.Path = process.env.PATH;
    const edited = computer.write(join(project, 'docs/Größe 1.txt'), 'one\r\n');
    const deleted = computer.write(join(project, 'old.txt'), 'old\n');
    const store = new SnapshotStore({ host, log, root: async () => join(computer.home, 'snapshots') });
    const repository = await store.open(project, signal);
    const before = await repository.take({}, signal);
    computer.write(edited, 'one\r\ntwo\r\n');
    rmSync(deleted);
    computer.write(join(project, 'new/file.txt'), 'Something else altogether');
    const after = await repository.take({}, signal);
    const changed = (await repository.list({ before, after }, signal)).map(({ path }) => path);
    assert.deepEqual(changed.sort(), ['docs/Größe 1.txt', 'new/file.txt', 'old.txt']);

    assert.deepEqual(await applyRange(repository, { before: after, after: before }, signal), { conflicts: [] });
    assert.deepEqual([readFileSync(edited, 'utf8'), readFileSync(deleted, 'utf8')], ['one\r\n', 'old\n']);
    assert.ok(!existsSync(join(project, 'new')));
  },
  { skip: !hasGit && 'there is no git for Windows on the PATH' },
);
