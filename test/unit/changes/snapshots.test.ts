import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { keyOf } from '#main/changes/keys';
import type { Range } from '#main/changes/snapshot';
import { signal } from '../host/rig';
import { PLACES, type Project, testProject } from './project';

const POEM = Array.from({ length: 20 }, (_none, line) => `line ${line}\n`).join('');

async function contentsOf({ repository }: Project, range: Range) {
  const files = await repository.list(range, signal);
  const read = files.map(async (file) => [file.path, await repository.read(file, signal)] as const);
  return Object.fromEntries(await Promise.all(read));
}

async function bytesIn({ repository }: Project, snapshot: string, keys: string[]): Promise<string[]> {
  const blobs = (await repository.entries(snapshot, keys, signal)).map((entry) => entry?.blob ?? 'none');
  return (await repository.readBlobs(blobs, signal)).map((bytes) => bytes.toString('latin1'));
}

describe.each(PLACES)('on the %s host', (place) => {
  test('lists what was added, changed, renamed and deleted, with sizes and counts of lines', async () => {
    const project = await testProject({ 'a.txt': 'one\ntwo\n', 'old/poem.txt': POEM, gone: 'x\n' }, { place });
    const range = await project.turn(
      `printf 'one\\n2\\n3\\n' >a.txt; mv old new; echo end >>new/poem.txt; rm gone; printf 'a\\0b' >data.bin`,
    );
    expect(await project.repository.list(range, signal)).toMatchObject([
      { path: 'a.txt', before: { size: 8, mode: 0o100644 }, after: { size: 8 }, lines: { added: 2, removed: 1 } },
      { path: 'data.bin', before: null, after: { size: 3 }, lines: null },
      { path: 'gone', after: null, lines: { added: 0, removed: 1 } },
      { path: 'new/poem.txt', renamedFrom: { path: 'old/poem.txt' }, lines: { added: 1, removed: 0 } },
    ]);
    expect(await contentsOf(project, range)).toMatchObject({
      'a.txt': { before: 'one\ntwo\n', edits: [{ oldStart: 1, oldCount: 1, newStart: 1, newCount: 2 }] },
      'data.bin': { type: 'binary' },
      gone: { after: '', edits: [{ oldStart: 0, oldCount: 1, newStart: 0, newCount: 0 }] },
      'new/poem.txt': { before: POEM, edits: [{ oldStart: 20, oldCount: 0, newStart: 20, newCount: 1 }] },
    });
    expect(await project.take()).toBe(range.after);
    expect(project.logged).toEqual([]);
  });

  test('keeps odd names apart, through a change and a deletion', async () => {
    const names = [
      'new\nline',
      `q"uo'te`,
      '*',
      '[a]',
      'a',
      'A',
      '-rf',
      ':(top)x',
      ':!y',
      'back\\slash',
      ' sp ',
      'git~1',
    ];
    const keys = [...names, keyOf('é'), keyOf('e\u0301'), 'caf\xe9', 'd\xff/in'].sort();
    const project = await testProject({}, { place });
    const at = (key: string) => Buffer.from(`${project.top}/${key}`, 'latin1');
    mkdirSync(at('d\xff'));
    const added = await project.turn(() => keys.forEach((key) => writeFileSync(at(key), key, 'latin1')));
    expect((await project.repository.list(added, signal)).map(({ key }) => key)).toEqual(keys);
    expect(await bytesIn(project, added.after, keys)).toEqual(keys);
    expect(await bytesIn(project, added.after, ['*', ':!y', '-rf'])).toEqual(['*', ':!y', '-rf']);

    const some = await project.turn(`rm -- '*' -rf ':(top)x' A`);
    expect(await project.changes(some)).toEqual(['D *', 'D -rf', 'D :(top)x', 'D A']);
    expect(project.keysIn((await project.turn('find . -mindepth 1 -delete')).after)).toEqual([]);
    expect(project.logged).toEqual([]);
  });

  test('keeps every permission bit, and counts a chmod alone as a change', async () => {
    const project = await testProject({ a: 'a', b: 'b', c: 'c', d: 'd' }, { place });
    project.chmod('c', 0o755);
    const range = await project.turn('chmod 600 a; chmod 444 b; chmod 700 c; chmod 755 d');
    const files = await project.repository.list(range, signal);
    expect(files.map(({ before, after }) => `${before?.mode.toString(8)} ${after?.mode.toString(8)}`)).toEqual([
      '100644 100600',
      '100644 100444',
      '100755 100700',
      '100644 100755',
    ]);
    expect((await project.turn('chmod 644 a b d; chmod 755 c')).after).toBe(range.before);
  });

  test('derives the snapshot that a take of the same files gives', async () => {
    const project = await testProject({ a: 'a', 'd/x': 'x', f: 'f' }, { place });
    project.chmod('d/x', 0o600);
    const { repository } = project;
    const range = await project.turn('rm -r a d f; printf new >d; chmod 640 d; mkdir f; printf new >f/y');
    const [blob = ''] = await repository.writeBlobs([Buffer.from('new')], signal);
    const changes = new Map([
      ['a', null],
      ['d', { blob, mode: 0o100640 }],
      ['f/y', { blob, mode: 0o100644 }],
    ]);
    expect(await repository.derive(range.before, changes, signal)).toBe(range.after);
    const ranges = [range, { before: range.after, after: range.after }, { before: range.after, after: range.before }];
    const keys = ['a', 'd', 'd/x', 'f', 'f/y'];
    const differences = await repository.differences(ranges, signal);
    expect(differences.map((list) => list.map(({ key }) => key))).toEqual([keys, [], keys]);
  });
});

test('stores exact bytes and shows text, whatever .gitattributes says', async () => {
  const attributes = '* text=auto eol=lf ident\n*.u16 working-tree-encoding=UTF-16\n*.lock binary\n*.min -diff\n';
  const files = { 'crlf.txt': 'a\r\nb\r\n', 'id.c': '$Id: mine $\n', 'x.u16': 'odd', 'y.lock': 'y\n', 'z.min': 'z\n' };
  const project = await testProject({ '.gitattributes': attributes });
  const range = await project.turn(() => project.write(files));
  expect(await bytesIn(project, range.after, Object.keys(files))).toEqual(Object.values(files));
  expect((await project.repository.list(range, signal)).map(({ lines }) => lines?.added)).toEqual([2, 1, 1, 1, 1]);
});

test('stores a link as a link, and nothing that it leads to', async () => {
  const project = await testProject({ 'real/file': 'inside' });
  writeFileSync(`${project.home}/private`, 'outside text');
  const range = await project.turn('ln -s "$HOME" home; ln -s nowhere broken; rm -r real; ln -s "$HOME" real');
  expect(await project.changes(range)).toEqual(['A broken', 'A home', 'A real', 'D real/file']);
  expect((await contentsOf(project, range)).broken).toMatchObject({ type: 'text', after: 'nowhere' });
  expect(await project.repository.entries(range.after, ['home'], signal)).toMatchObject([{ mode: 0o120777 }]);
  expect(project.allObjects()).not.toContain('outside text');
});

test('follows a file that becomes a folder, and back', async () => {
  const project = await testProject({ x: 'file' });
  const there = await project.turn('rm x; mkdir -p x/y; echo deep >x/y/z');
  expect(await project.changes(there)).toEqual(['D x', 'A x/y/z']);
  expect((await project.turn('rm -r x; printf file >x')).after).toBe(there.before);
});

test('sees every edit of the same size in the same second, even with the old modification time', async () => {
  const project = await testProject();
  for (const text of ['aaa', 'bbb', 'ccc', 'ddd', 'eee']) {
    project.sh(`printf ${text} >file; touch -d 2020-01-01 file`);
    expect(await bytesIn(project, await project.take(), ['file'])).toEqual([text]);
  }
});

test('records empty folders', async () => {
  const project = await testProject({ 'full/a': 'a', 'only/.env': 'x' });
  const { before, after } = await project.turn('mkdir -p made/deep; rm full/a');
  expect((await project.repository.manifest(before, signal)).emptyFolders).toEqual(['only']);
  expect((await project.repository.manifest(after, signal)).emptyFolders).toEqual(['full', 'made/deep', 'only']);
  expect(await project.changes(await project.turn('echo x >made/deep/x'))).toEqual(['A made/deep/x']);
});

test('shows images as images, and SVG and text that is not UTF-8 as text', async () => {
  const fixtures = 'test/fixtures/images';
  const project = await testProject();
  const png = readFileSync(`${fixtures}/${readdirSync(fixtures).find((name) => name.endsWith('.png'))}`);
  const files = {
    'a.PNG': png,
    'b.svg': '<svg/>',
    'c.txt': Buffer.from('caf\xe9\n', 'latin1'),
    'd.txt': '\ufeffa\r\n',
  };
  expect(await contentsOf(project, await project.turn(() => project.write(files)))).toMatchObject({
    'a.PNG': { type: 'image', before: null, after: `data:image/png;base64,${png.toString('base64')}` },
    'b.svg': { type: 'text', after: '<svg/>' },
    'c.txt': { type: 'text', after: 'caf\ufffd\n' },
    'd.txt': { type: 'text', after: '\ufeffa\r\n' },
  });
});

test('takes no line of a file for the header of a hunk', async () => {
  const project = await testProject({ a: 'x\n' });
  const range = await project.turn(() => project.write({ a: 'x\ny\r@@ -7,7 +7,7 @@\n@@ -1 +1 @@' }));
  expect((await contentsOf(project, range)).a).toMatchObject({
    edits: [{ oldStart: 1, oldCount: 0, newStart: 1, newCount: 2 }],
  });
});

test('keeps modes where most files have another than 0644', async () => {
  const project = await testProject({ first: 'x' });
  const few = await project.take();
  project.sh('umask 002; for n in $(seq 300); do echo $n >f$n; done; chmod 664 first');
  // Without its index, the repository chooses the usual mode anew.
  project.sh(`rm ${project.gitDir}/index`);
  const many = await project.take();
  const [differences = []] = await project.repository.differences([{ before: few, after: many }], signal);
  expect(differences).toHaveLength(301);
  expect(differences.at(-1)).toMatchObject({ key: 'first', before: { mode: 0o100644 }, after: { mode: 0o100664 } });
  expect(await project.changes(await project.turn('chmod 644 f7'))).toEqual(['M f7']);
});
