import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { planRevert } from '#main/changes/revert';
import type { Tree, TreeFile } from '../../support/disk-tree';
import { signal } from '../host/rig';
import { lines, Project } from './undo-rig';

type Edits = Record<string, TreeFile | null>;

const LONG = 'abcdefghijklmnop';

/** The long text with these of its letters in capitals. */
const edited = (letters = ''): string =>
  lines(LONG.replaceAll(/./g, (x) => (letters.includes(x) ? x.toUpperCase() : x)));

const withMode = (mode: number, text = edited()): TreeFile => ({ text, mode });

async function afterLaterEdits(start: Tree, turn: Edits, later: Edits) {
  const project = await Project.open(start);
  const range = await project.turn(turn);
  project.write(later);
  return { project, range };
}

describe('a later edit that does not overlap', () => {
  test.for<[string, Tree, Edits, Edits, Tree]>([
    ['on the next line', { f: edited() }, { f: edited('c') }, { f: edited('cd') }, { f: edited('d') }],
    [
      'among a BOM, CRLF, Latin-1 and no final line end',
      { f: '\xef\xbb\xbfa\r\n\xe9\r\nc' },
      { f: 'a\r\n\xe9\r\nC\r\n' },
      { f: 'a\r\n\xe8\r\nC\r\n' },
      { f: '\xef\xbb\xbfa\r\n\xe8\r\nc' },
    ],
    ['of the mode', { f: edited() }, { f: edited('c') }, { f: withMode(0o700, edited('c')) }, { f: withMode(0o700) }],
    [
      'of a file whose mode changed',
      { f: withMode(0o600) },
      { f: edited() },
      { f: 'new' },
      { f: withMode(0o600, 'new') },
    ],
    [
      'of other bits of the mode',
      { f: edited() },
      { f: withMode(0o755) },
      { f: withMode(0o700) },
      { f: withMode(0o600) },
    ],
    ["of a binary's mode", { f: '\0a' }, { f: '\0b' }, { f: withMode(0o755, '\0b') }, { f: withMode(0o755, '\0a') }],
    ['deleting a file whose mode changed', { f: edited() }, { f: withMode(0o755) }, { f: null }, {}],
    [
      'of a renamed file',
      { old: edited() },
      { old: null, new: edited('a') },
      { new: edited('ak') },
      { old: edited('k') },
    ],
    ['of a renamed binary', { old: '\0a' }, { old: null, new: '\0a' }, { new: '\0b' }, { old: '\0b' }],
    [
      'renaming the file back',
      { old: edited() },
      { old: null, new: edited('a') },
      { new: null, old: edited('ak') },
      { old: edited('k') },
    ],
    ['beside an added file', {}, { 'd/e/a': 'a' }, { 'd/b': 'b' }, { 'd/b': 'b' }],
    ['making an empty folder', {}, { 'd/a': 'a' }, { 'd/e/': '' }, { 'd/e/': '' }],
  ])('is kept: %s', async ([, start, turn, later, result]) => {
    const { project, range } = await afterLaterEdits(start, turn, later);
    const latest = project.read();
    const undone = await project.undo({ range });
    expect(project.read()).toEqual(result);
    await project.undo({ range: undone });
    expect(project.read()).toEqual(latest);
  });

  test('is no conflict and no change where it took the change back', async () => {
    const start = { text: edited(), gone: 'gone', binary: '\0a', link: { link: 'a' } };
    const turn = { text: edited('c'), gone: null, binary: '\0b', link: { link: 'b' }, added: 'added' };
    const { project, range } = await afterLaterEdits(start, turn, { ...start, text: edited('d'), added: null });
    const { current, target, conflicts } = await project.plan([{ range }]);
    expect({ target, conflicts }).toEqual({ target: current, conflicts: [] });
  });
});

describe('a later edit that overlaps', () => {
  test.for<[string, string, Tree, Edits, Edits, Tree]>([
    [
      'f',
      'was edited in the same lines since',
      { f: lines('abc') },
      { f: lines('aBc') },
      { f: lines('aXC') },
      { f: lines('abC') },
    ],
    ['f', 'was edited since', { f: '\0\na\nb\n' }, { f: '\0\nA\nb\n' }, { f: '\0\nA\nB\n' }, { f: '\0\na\nb\n' }],
    [
      'f',
      'points somewhere else now',
      { f: { link: 'a' } },
      { f: { link: 'b' } },
      { f: { link: 'c' } },
      { f: { link: 'a' } },
    ],
    ['f', 'is a link now', { f: 'a' }, { f: 'b' }, { f: { link: 'b' } }, { f: 'a' }],
    ['f', 'was edited since', {}, { f: 'a\n' }, { f: 'a\nb\n' }, {}],
    ['f', 'was made again since', { f: 'a' }, { f: null }, { f: 'b' }, { f: 'a' }],
    ['f', 'was deleted or moved since', { f: 'a' }, { f: 'b' }, { f: null }, { f: 'a' }],
    ['f', 'is a folder now, which holds f/g/h', { f: 'a' }, { f: null }, { 'f/g/h': 'b' }, { f: 'a' }],
    ['d/f', 'cannot be put back, as d is a file now', { 'd/f': 'a' }, { 'd/f': 'b' }, { d: 'c' }, { 'd/f': 'a' }],
    [
      'd/f',
      'cannot be put back, as d is a link now',
      { 'd/f': 'a' },
      { d: null },
      { d: { link: '..' } },
      { 'd/f': 'a' },
    ],
    ['old', 'was made again since', { old: edited() }, { old: null, new: edited() }, { old: 'b' }, { old: edited() }],
    [
      'new',
      'was deleted or moved since',
      { old: edited() },
      { old: null, new: edited() },
      { new: null },
      { old: edited() },
    ],
    [
      'new',
      'was edited in the same lines since',
      { old: edited() },
      { old: null, new: edited('a') },
      { new: edited('ak').replace('A', 'X') },
      { old: edited('k') },
    ],
  ])('is skipped or overwritten as the user chooses: %s %s', async ([key, reason, start, turn, later, overwritten]) => {
    const { project, range } = await afterLaterEdits({ ...start, other: '1' }, { ...turn, other: '2' }, later);
    const latest = project.read();
    const { current, target, conflicts } = await project.plan([{ range }]);
    expect(conflicts).toEqual([{ key, path: key, reason, canOverwrite: true }]);
    expect(target).toBe(current);

    await project.undo({ range }, { [key]: 'skip' });
    expect(project.read()).toEqual({ ...latest, other: '1' });
    const undone = await project.undo({ range }, { [key]: 'overwrite' });
    expect(project.read()).toEqual({ ...overwritten, other: '1' });
    await project.undo({ range: undone });
    expect(project.read()).toEqual({ ...latest, other: '1' });
  });

  test('holds back a file that could only return in its place, once it is skipped', async () => {
    const { project, range } = await afterLaterEdits({ a: 'file' }, { a: null, 'a/b': 'inner' }, { 'a/b': 'edited' });
    const plan = await project.plan([{ range }], { 'a/b': 'skip' });
    expect(plan).toMatchObject({ target: plan.current, conflicts: [], skipped: ['a', 'a/b'] });
  });
});

describe('what no snapshot holds', () => {
  test.for<[string, string, Tree, Edits, Edits]>([
    ['an ignored file', 'f', { f: 'a' }, { f: null }, { '.gitignore': 'f', f: 'mine' }],
    ['an oversized file', 'f', { f: 'a' }, { f: null }, { f: 'x'.repeat(30_000_000) }],
    ['a covered file that has outgrown the limit', 'f', { f: 'a' }, { f: 'b' }, { f: 'x'.repeat(30_000_000) }],
    [
      'a secret in a folder that would have to go',
      'f',
      { f: 'a' },
      { f: null },
      { 'f/covered': 'b', 'f/d/.env': 'KEY=1' },
    ],
    [
      'an ignored link where a folder was',
      'd/f',
      { 'd/f': 'a' },
      { d: null },
      { '.gitignore': 'd', d: { link: '..' } },
    ],
  ])('cannot be overwritten: %s', async ([, key, start, turn, later]) => {
    const { project, range } = await afterLaterEdits(start, turn, later);
    for (const choices of [{}, { [key]: 'overwrite' as const }]) {
      expect((await project.plan([{ range }], choices)).conflicts).toMatchObject([{ key, canOverwrite: false }]);
    }
    const plan = await project.plan([{ range }], { [key]: 'skip' });
    expect(plan).toMatchObject({ target: plan.current, conflicts: [], skipped: [key] });
  });

  test('cannot be overwritten: a nested repository', async () => {
    const { project, range } = await afterLaterEdits({ sub: 'a' }, { sub: null }, {});
    execFileSync('git', ['init', '-q', join(project.folder, 'sub')]);
    const reason = 'is part of another repository now, so no snapshot holds it';
    expect((await project.plan([{ range }])).conflicts).toMatchObject([{ key: 'sub', reason, canOverwrite: false }]);
  });

  test.for<[string, Tree, Edits]>([
    ['a new name', {}, { '.env': null }],
    ['the name of another file', { moved: 'x' }, { '.env': null }],
    ['a new name, with another put in its place', {}, { '.env': 'KEY=' }],
  ])('is not lost unasked when the turn moved it to %s', async ([, start, turn]) => {
    const { project, range } = await afterLaterEdits(
      { ...start, '.env': 'KEY=1' },
      { ...turn, moved: 'KEY=1', other: 'x' },
      {},
    );
    const reason = 'may be the only copy of .env, which snapshots leave out';
    const { conflicts } = await project.plan([{ range }]);
    expect(conflicts).toEqual([{ key: 'moved', path: 'moved', reason, canOverwrite: true }]);
    await project.undo({ range }, { moved: 'skip' });
    expect(project.read().moved).toBe('KEY=1');
    expect(project.read()).not.toHaveProperty('other');
  });

  test('stays, and the old name comes back, when the turn moved a covered file to a secret name', async () => {
    const { project, range } = await afterLaterEdits({ env: 'KEY=1' }, { env: null, '.env': 'KEY=1' }, {});
    await project.undo({ range });
    expect(project.read()).toEqual({ env: 'KEY=1', '.env': 'KEY=1' });
  });

  test('stays when the turn that brought it into the snapshots is undone', async () => {
    const start = { '.gitignore': 'data\n', 'data/mine': 'mine' };
    const { project, range } = await afterLaterEdits(start, { '.gitignore': '' }, {});
    await project.undo({ range });
    expect(project.read()).toEqual(start);
  });
});

describe('a part of a change', () => {
  test('is one file, or both names of a renamed one', async () => {
    const turn = { f: 'F', g: 'G', old: null, 'd/new': edited() };
    const { project, range } = await afterLaterEdits({ f: 'f', g: 'g', old: edited(), 'd/': '' }, turn, {});
    await project.undo({ range, files: ['g'] });
    await project.undo({ range, files: ['old', 'd/new'] });
    expect(project.read()).toEqual({ f: 'F', g: 'g', old: edited(), 'd/': '' });
  });

  test('is some edits, which leaves the name and the mode until the rest is undone', async () => {
    const { project, range } = await afterLaterEdits(
      { old: edited() },
      { old: null, new: withMode(0o755, edited('bfk')) },
      {},
    );
    const files = ['old', 'new'];
    const first = await project.undo({ range, files, edits: [0] });
    await project.undo({ range, files, edits: [2] });
    expect(project.read()).toEqual({ new: withMode(0o755, edited('f')) });
    await project.undo({ range: first });
    expect(project.read()).toEqual({ new: withMode(0o755, edited('bf')) });
    await project.undo({ range });
    expect(project.read()).toEqual({ old: edited() });
  });
});

describe('several turns', () => {
  async function threeTurns() {
    const project = await Project.open({ f: edited() });
    const first = await project.turn({ f: edited('a'), added: 'one' });
    project.write({ f: edited('ak') });
    const second = await project.turn({ f: null, g: edited('ak'), added: 'two' });
    const third = await project.turn({ g: edited('abk') });
    return { project, steps: [third, second, first].map((range) => ({ range })) };
  }

  test("are undone as one, and the user's edits between them stay", async () => {
    const { project, steps } = await threeTurns();
    await project.undo(steps);
    expect(project.read()).toEqual({ f: edited('k') });
  });

  test("are worked out from snapshots alone with 'overwrite'", async () => {
    const { project, steps } = await threeTurns();
    project.write({ g: null, added: null, f: edited('k') });
    const expected = await project.take();
    project.write({ f: 'unseen' });
    const plan = await planRevert(project.repository, steps[0]!.range.after, steps, 'overwrite', signal);
    expect(plan).toEqual({ target: expected, conflicts: [], skipped: [] });
  });
});
