import { createHash } from 'node:crypto';
import { chmodSync, linkSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { compare } from '#main/changes/check-folder';
import { readTree, type Tree, writeTree } from '../../support/disk-tree';
import { holdUndo } from '../../support/held-undo';
import { signal } from '../host/rig';
import { PLACES, Project, reversed, testPlace } from './undo-rig';

describe.for(PLACES)('%s', (name) => {
  async function changed(first: Tree, second: Tree) {
    const place = await testPlace(name);
    const project = await Project.open(first, place);
    const range = await project.turn(() => {
      project.write(Object.fromEntries(Object.keys(first).map((key) => [key.split('/')[0], null])));
      project.write(second);
    });
    return { place, project, range, back: reversed(range) };
  }

  test('gives exact modes, links, names and kinds, whatever the umask, however often it runs', async () => {
    const umask = process.umask(0o077);
    onTestFinished(() => void process.umask(umask));
    const first = {
      open: { text: 'a', mode: 0o666 },
      setuid: { text: 'a', mode: 0o4751 },
      locked: { text: 'a', mode: 0o444 },
      'caf\xe9/\xff\n"*': '\0\xff',
      link: { link: '../\xe9' },
      swap: 'file',
      'turned/in/side': 'x',
      README: 'case',
      'was/empty/': '',
      'stays/empty/': '',
      'gone/empty/': '',
    };
    const second = {
      open: 'a',
      setuid: 'b',
      locked: { text: 'b', mode: 0o400 },
      link: 'no link',
      'swap/deep/file': 'y',
      turned: { link: 'swap' },
      readme: 'case',
      'was/empty/file': '',
      'stays/empty/': '',
      'new/empty/': '',
    };
    const { project, range, back } = await changed(first, second);
    for (const [direction, tree] of [
      [back, first],
      [back, first],
      [range, second],
      [range, second],
    ] as const) {
      expect(await project.apply(direction)).toEqual({ conflicts: [] });
      expect(project.read()).toEqual(tree);
    }
  });

  test('never writes in place, and never removes the folder itself', async () => {
    const { place, project, back } = await changed({}, { 'a/b/c': 'c' });
    await project.apply(back);
    expect(project.read()).toEqual({});

    project.write({ f: 'old' });
    const range = await project.turn({ f: 'new' });
    linkSync(join(project.folder, 'f'), join(place.home, 'same-file'));
    await project.apply(reversed(range));
    expect([project.read(), readFileSync(join(place.home, 'same-file'), 'utf8')]).toEqual([{ f: 'old' }, 'new']);
  });

  test('keeps the mode of a folder whose only file is renamed', async () => {
    const { project, back } = await changed({ 'd/a': 'a' }, { 'd/b': 'a' });
    chmodSync(join(project.folder, 'd'), 0o700);
    await project.apply(back);
    expect([project.read(), statSync(join(project.folder, 'd')).mode & 0o777]).toEqual([{ 'd/a': 'a' }, 0o700]);
  });

  test('writes nothing if a path is at neither version', async () => {
    const { project, back } = await changed({ a: '1', b: '1', c: '1' }, { a: '2', b: '2', added: '2' });
    project.write({ b: 'mine', 'c/mine': 'mine' });
    expect((await project.apply(back)).conflicts).toEqual([
      { key: 'b', path: 'b', reason: 'has changes that no snapshot holds', canOverwrite: false },
      { key: 'c', path: 'c', reason: 'is a folder now, which holds c/mine', canOverwrite: false },
    ]);
    expect(project.read()).toEqual({ a: '2', b: 'mine', 'c/mine': 'mine', added: '2' });
  });

  test('neither writes nor deletes through a link', async () => {
    const { place, project, range, back } = await changed({}, { 'd/f': 'same' });
    writeTree(place.home, { 'outside/f': 'same', 'outside/empty/': '' });
    project.write({ d: { link: '../outside' } });
    expect(await project.apply(back)).toEqual({ conflicts: [] });
    expect((await project.apply(range)).conflicts).toMatchObject([{ key: 'd/f', canOverwrite: false }]);
    expect(readTree(join(place.home, 'outside'))).toEqual({ f: 'same', 'empty/': '' });
  });

  test('leaves a file that is edited while it runs, and takes back what it had written', async () => {
    const { place, project, back } = await changed(
      { a: '1', b: '1', c: '1', 'd/e': '1' },
      { a: '2', b: '2', c: '2', added: '2' },
    );
    const held = holdUndo(place.bin, 2);
    const applying = project.apply(back);
    await held.reached();
    project.write({ a: 'mine', c: 'mine' });
    held.release();
    expect((await applying).conflicts).toMatchObject([{ key: 'c', canOverwrite: false }]);
    expect(project.read()).toEqual({ a: 'mine', b: '2', c: 'mine', added: '2' });
  });

  test('makes a snapshot wait until it is done', async () => {
    const { place, project, back } = await changed({ a: '1', b: '1' }, { a: '2', b: '2' });
    const held = holdUndo(place.bin, 1);
    const applying = project.apply(back);
    await held.reached();
    const taking = project.take();
    await project.repository.list(back, signal);
    held.release();
    await applying;
    expect(await taking).toBe(back.after);
  });

  test('asks the host as often for 2,000 files as for two', async () => {
    const place = await testPlace(name);
    const calls = (['spawn', 'examine', 'replaceFiles', 'lstat', 'readFile', 'writeFile'] as const).map((method) =>
      vi.spyOn(place.host, method),
    );
    const counts: number[][] = [];
    for (const length of [2, 2000]) {
      const tree = (text: string): Tree =>
        Object.fromEntries(Array.from({ length }, (_, n) => [`d${n % 40}/f${n}`, `${text}${n}`]));
      const project = await Project.open(tree('old'), place);
      const range = await project.turn(tree('new'));
      const current = await project.take();
      vi.spyOn(project, 'take').mockResolvedValue(current);
      for (const call of calls) call.mockClear();
      await project.undo({ range });
      counts.push(calls.map((call) => call.mock.calls.length));
      expect(project.read()).toEqual(tree('old'));
    }
    expect(counts[1]).toEqual(counts[0]);
  });
});

describe('on a disk that ignores letter case', () => {
  const version = (text: string) => ({ blob: createHash('sha1').update(text).digest('hex'), mode: 0o100644 });
  const file = version('same');

  test('a rename that changes only the case is not taken for done', () => {
    const differences = [
      { key: 'README', before: file, after: null },
      { key: 'readme', before: null, after: file },
    ];
    const found = { key: 'README', ...file };
    expect(compare(differences, [found, found]).replacements).toEqual([
      { key: 'README', from: file, to: null },
      { key: 'readme', from: null, to: file },
    ]);
  });

  test('a file by the same name in another case is not overwritten', () => {
    const { conflicts } = compare(
      [{ key: 'readme', before: null, after: file }],
      [{ key: 'README', ...version('mine') }],
    );
    expect(conflicts).toMatchObject([{ key: 'readme', canOverwrite: false }]);
  });
});
