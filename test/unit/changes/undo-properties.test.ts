import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Range } from '#main/changes/snapshot';
import type { Tree, TreeFile } from '../../support/disk-tree';
import { signal } from '../host/rig';
import { editedTexts } from './edited-texts';
import { PLACES, Project, testPlace } from './undo-rig';

const RUNS = Number(process.env.UNDO_RUNS ?? 6);
const SEED = Number(process.env.UNDO_SEED ?? 1);

/** Only ends a run that hangs. */
const timeout = RUNS * 60_000;

const settings = { seed: SEED, numRuns: RUNS, endOnFailure: true };

const utf8 = (text: string): string => Buffer.from(text).toString('latin1');

/** Few enough that paths meet, so that files, links and folders take each other's places. */
const name = fc.constantFrom(
  'a',
  'A',
  'b.txt',
  ' two  words ',
  '-rf',
  '*',
  '[a]',
  ':(top)',
  'tab\tand\nline',
  '"\'\\',
  '$(x)',
  '#!',
  'x'.repeat(255),
  'caf\xe9',
  '\xff\xfe',
  utf8('café'),
  utf8('cafe\u0301'),
  utf8('日本語😀'),
  '.hidden',
  '.gitx',
  '.gitmodules.txt',
);
const path = fc.array(name, { minLength: 1, maxLength: 3 }).map((names) => names.join('/'));
const mode = fc.constantFrom(0o644, 0o644, 0o755, 0o600, 0o444, 0o666, 0o2750);
const contents = fc.oneof(
  fc
    .array(fc.constantFrom('a', 'b', '\n', '\r\n', '\r', '\xef\xbb\xbf', '\xe9', '$Id$', 'a longer line\n'), {
      maxLength: 60,
      size: 'max',
    })
    .map((parts) => parts.join('')),
  fc.uint8Array({ maxLength: 300, size: 'max' }).map((bytes) => `\0${Buffer.from(bytes).toString('latin1')}`),
  fc.nat(200_000).map((length) => 'large\r\n'.repeat(length / 7)),
);
const file: fc.Arbitrary<TreeFile> = fc.oneof(
  { weight: 4, arbitrary: fc.record({ text: contents, mode }) },
  fc.record({ link: fc.oneof(path, fc.constantFrom('..', '.', '/nowhere')) }),
);
const attributes = fc.constantFrom(
  '* text=auto\n',
  '* text eol=crlf\n',
  '* ident\n',
  '* working-tree-encoding=UTF-16\n',
  '* -diff\n',
);

/** Puts the file in place of whatever is at its path, above it or below it. */
function put(tree: Map<string, TreeFile>, key: string, value: TreeFile): void {
  const asFolder = (each: string): string => each.replace(/\/?$/, '/');
  for (const other of tree.keys()) {
    if (asFolder(key).startsWith(asFolder(other)) || other.startsWith(asFolder(key))) tree.delete(other);
  }
  tree.set(key, value);
}

const change = fc.record({
  kind: fc.constantFrom(
    'add',
    'add',
    'edit',
    'chmod',
    'line ends',
    'delete',
    'rename',
    'swap',
    'to folder',
    'to file',
    'mkdir',
    'attributes',
  ),
  first: fc.nat(),
  second: fc.nat(),
  path,
  file,
  mode,
  attributes,
});

type Drawn = typeof change extends fc.Arbitrary<infer Value> ? Value : never;

function changed(start: Tree, changes: Drawn[]): Tree {
  const tree = new Map(Object.entries(start));
  for (const drawn of changes) {
    const files = [...tree].filter(([key]) => !key.endsWith('/'));
    const [key, old] = files[drawn.first % files.length] ?? [drawn.path, drawn.file];
    const [otherKey, other] = files[drawn.second % files.length] ?? [key, old];
    const plain =
      typeof old === 'string' ? { text: old, mode: 0o644 } : 'link' in old ? { text: old.link, mode: 0o644 } : old;
    const middle = drawn.second % (plain.text.length + 1);
    const set = (at: string, value: TreeFile): void => put(tree, at, value);
    ({
      add: () => set(drawn.path, drawn.file),
      edit: () => set(key, { ...plain, text: `${plain.text.slice(0, middle)}edit\n${plain.text.slice(middle + 1)}` }),
      chmod: () => set(key, { ...plain, mode: drawn.mode }),
      'line ends': () =>
        set(key, { ...plain, text: plain.text.replaceAll(/\r?\n/g, (end) => (end === '\n' ? '\r\n' : '\n')) }),
      delete: () => tree.delete(key),
      rename: () => [tree.delete(key), set(drawn.path, old)],
      swap: () => [set(key, other), set(otherKey, old)],
      'to folder': () => set(`${key}/inner`, old),
      'to file': () => set(key.split('/')[0]!, drawn.file),
      mkdir: () => set(`${drawn.path}/`, ''),
      attributes: () => set('.gitattributes', drawn.attributes),
    })[drawn.kind]();
  }
  return Object.fromEntries(tree);
}

const changes = fc.array(change, { minLength: 1, maxLength: 15, size: 'max' });
const trees = fc
  .tuple(fc.array(change, { minLength: 4, maxLength: 15, size: 'max' }), changes, changes)
  .map(([adds, more, turn]) => {
    const first = changed({}, [...adds.map((each) => ({ ...each, kind: 'add' as const })), ...more]);
    return { first, second: changed(first, turn) };
  });

function becomes(project: Project, tree: Tree): Promise<Range> {
  return project.turn(() => {
    project.write(Object.fromEntries(Object.keys(project.read()).map((key) => [key.split('/')[0], null])));
    project.write(tree);
  });
}

describe.for(PLACES)('%s', { timeout }, (placeName) => {
  test('undo gives back the first tree and redo the second, byte for byte', async () => {
    const place = await testPlace(placeName);
    const property = fc.asyncProperty(trees, async ({ first, second }) => {
      const project = await Project.open(first, place);
      const firstOnDisk = project.read();
      const range = await becomes(project, second);
      const secondOnDisk = project.read();
      const undone = await project.undo({ range });
      expect(project.read()).toEqual(firstOnDisk);
      await project.undo({ range: undone });
      expect(project.read()).toEqual(secondOnDisk);
    });
    await fc.assert(property, { ...settings, numRuns: RUNS * 2 });
  });

  test('undoing one file changes no other, and redoing it gives the second tree', async () => {
    const place = await testPlace(placeName);
    const property = fc.asyncProperty(trees, fc.nat(), async ({ first, second }, pick) => {
      const project = await Project.open(first, place);
      const firstOnDisk = project.read();
      const range = await becomes(project, second);
      const secondOnDisk = project.read();
      const listed = await project.repository.list(range, signal);
      fc.pre(listed.length > 0);
      const { key, renamedFrom } = listed[pick % listed.length]!;
      const files = renamedFrom ? [key, renamedFrom.key] : [key];

      const expected = new Map(Object.entries(secondOnDisk));
      for (const each of files) expected.delete(each);
      for (const each of files.filter((one) => one in firstOnDisk)) put(expected, each, firstOnDisk[each]!);
      const { conflicts } = await project.plan([{ range, files }]);
      const pushedOut = Object.keys(secondOnDisk).filter(
        (each) => !each.endsWith('/') && !files.includes(each) && !expected.has(each),
      );
      expect(conflicts.length > 0).toBe(pushedOut.length > 0);

      const undone = await project.undo(
        { range, files },
        Object.fromEntries(conflicts.map((each) => [each.key, 'overwrite'])),
      );
      const filesOf = (tree: Iterable<[string, TreeFile]>): Tree =>
        Object.fromEntries([...tree].filter(([each]) => !each.endsWith('/')));
      expect(filesOf(Object.entries(project.read()))).toEqual(filesOf(expected));
      await project.undo({ range: undone });
      expect(project.read()).toEqual(secondOnDisk);
    });
    await fc.assert(property, settings);
  });

  test("hunks are undone and redone in any order, and the user's later edits stay", async () => {
    const place = await testPlace(placeName);
    const picks = fc.array(fc.nat(), { minLength: 2, maxLength: 5 });
    const property = fc.asyncProperty(
      editedTexts,
      picks,
      fc.nat(5),
      async ({ count, textWith }, order, userEditsAt) => {
        const applied = new Set(Array.from({ length: count }, (_, index) => index));
        const project = await Project.open({ f: textWith(new Set(), false) }, place);
        const range = await project.turn({ f: textWith(applied, false) });
        const undos = new Map<number, Range>();
        for (const [step, pick] of order.entries()) {
          if (step === userEditsAt) project.write({ f: textWith(applied, true) });
          const hunk = pick % count;
          if (applied.delete(hunk)) {
            undos.set(hunk, await project.undo({ range, files: ['f'], edits: [hunk] }));
          } else {
            await project.undo({ range: undos.get(hunk)! });
            applied.add(hunk);
          }
          expect(project.read()).toEqual({ f: textWith(applied, step >= userEditsAt) });
        }
        project.write({ f: textWith(applied, true) });
        await project.undo({ range });
        expect(project.read()).toEqual({ f: textWith(new Set(), true) });
      },
    );
    await fc.assert(property, settings);
  });
});
