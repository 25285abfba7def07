import { readdirSync, rmSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { planRevert } from '#main/changes/revert';
import { failureOf, signal } from '../host/rig';
import { PLACES, type Project, testProject } from './project';

/** The git commands that the work runs, by name. */
async function gitsOf<Value>({ host }: Project, work: () => Promise<Value>): Promise<[string[], Value]> {
  const spawn = vi.spyOn(host, 'spawn');
  const value = await work();
  const names = spawn.mock.calls.map(([{ argv }]) => argv.slice(1).find((arg) => !/^(-|core\.)/.test(arg)) ?? '');
  spawn.mockRestore();
  return [names, value];
}

test('takes a turn back out of 500 files that were edited since in as few runs as out of one', async () => {
  const counts: number[] = [];
  for (const length of [1, 500]) {
    // Each file has its edits on other lines, and a line that looks like the start of another file's patch.
    const files = (turn: string, later: string) =>
      Object.fromEntries(
        Array.from({ length }, (_none, n) => [`f${n}`, `${'\n'.repeat(n % 7)}${turn}\n${n}\n${later}`]),
      );
    const project = await testProject(files('diff --git a/1 b/1', 'old'));
    const range = await project.turn(() => project.write(files('turn', 'old')));
    project.write(files('turn', 'later'));
    const current = await project.take();
    const [gits, plan] = await gitsOf(project, () =>
      planRevert(project.repository, current, [{ range }], new Map(), signal),
    );
    project.write(files('diff --git a/1 b/1', 'later'));
    expect(plan).toEqual({ target: await project.take(), conflicts: [], skipped: [] });
    counts.push(gits.length);
  }
  expect(counts[1]).toBe(counts[0]);
});

test('takes, keeps, lists and reads a turn without asking git anything twice', async () => {
  const project = await testProject({ a: 'a\n' });
  const { repository } = project;
  const before = await project.take();
  project.sh('echo b >>a');
  const [taking, after] = await gitsOf(project, () => project.take());
  expect(taking).toEqual([expect.stringContaining('write-tree')]);

  const keep = (owner: string) => gitsOf(project, () => repository.keep(owner, [after], signal));
  expect((await keep('one'))[0]).toEqual(['pack-objects', 'prune-packed']);
  expect((await keep('two'))[0]).toEqual([]);

  const list = () => gitsOf(project, () => repository.list({ before, after }, signal));
  const [listing, files] = await list();
  expect(listing).toEqual(['diff-tree', 'diff-tree', 'cat-file']);
  expect(await list()).toEqual([[], files]);
  expect(await gitsOf(project, () => repository.read(files[0]!, signal))).toMatchObject([
    ['cat-file', 'diff'],
    { before: 'a\n', after: 'a\nb\n' },
  ]);
});

test('takes the same snapshot with no shell where the host is Windows', async () => {
  const [posix, windows] = [await testProject({ a: 'a\n' }), await testProject({ a: 'a\n' })];
  await windows.take();
  vi.spyOn(windows.host, 'facts').mockResolvedValue({ ...(await windows.host.facts(signal)), platform: 'win32' });
  windows.sh('echo b >>a');
  expect(await gitsOf(windows, () => windows.take())).toEqual([
    ['diff-files', 'update-index', 'write-tree'],
    (await posix.turn('echo b >>a')).after,
  ]);
});

test.each(PLACES)('names that mean something to a shell stay names on the %s host', async (place) => {
  const names = [' both ends ', '"; touch ran; "', '$(touch ran)', '*', '--stdin', '`touch ran`', "it's"];
  const project = await testProject({ stays: 'stays' }, { place });
  const made = await project.turn(() => project.write(Object.fromEntries(names.map((name) => [name, name]))));
  expect(project.keysIn(made.after)).toEqual([...names, 'stays']);
  for (const name of names) rmSync(project.at(name));
  expect(await project.take()).toBe(made.before);
  expect(readdirSync(project.top)).toEqual(['stays']);
});

test.each(PLACES)('leaves no program waiting on the %s host, whether or not a take stores anything', async (place) => {
  const project = await testProject({ a: 'a' }, { place, limits: { files: 2 } });
  await project.take();
  const spawn = vi.spyOn(project.host, 'spawn');
  await project.turn('echo b >>a');
  project.write({ b: 'b', c: 'c' });
  expect(await failureOf(project.take())).toMatchObject({ kind: 'limit' });
  const shells = spawn.mock.results.filter((_result, index) => spawn.mock.calls[index]![0].argv[0] === '/bin/sh');
  const codes = await Promise.all(shells.map(async ({ value }) => (await (await value).exited).code));
  expect(codes).toEqual([0, 0, 0]);
});

test('does not go by what it remembers of snapshots that have left the disk', async () => {
  const project = await testProject({ a: 'a\n' });
  const { repository } = project;
  const range = await project.turn('echo b >>a');
  await repository.keep('chat', [range.before, range.after], signal);
  const [file] = await repository.list(range, signal);
  project.sh(`rm ${project.gitDir}/objects/pack/pack-*`);
  const gone = { kind: 'not-found', cause: expect.stringContaining('no longer') };
  expect(await failureOf(repository.differences([range], signal))).toMatchObject(gone);
  expect(await failureOf(repository.read(file!, signal))).toMatchObject(gone);

  project.sh(`rm -r ${project.gitDir}`);
  await project.take();
  expect(await failureOf(repository.list(range, signal))).toMatchObject(gone);
  expect(await failureOf(repository.keep('chat', [range.before], signal))).toMatchObject(gone);
});
