import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { LIMITS } from '#main/changes/limits';
import type { Range } from '#main/changes/snapshot';
import { trim } from '#main/changes/trim';
import { failureOf, signal } from '../host/rig';
import { PLACES, type Project, testProject } from './project';

async function keptTurn(project: Project, owner: string, work: string | (() => unknown)): Promise<Range> {
  const range = await project.turn(work);
  await project.repository.keep(owner, [range.before, range.after], signal);
  return range;
}

const numberedFiles = (length: number) => Object.fromEntries(Array.from({ length }, (_none, n) => [`f${n}`, `${n}`]));

describe.each(PLACES)('on the %s host', (place) => {
  test("forgets one owner's text and leaves the other's snapshots whole", async () => {
    const project = await testProject({ shared: 'SHARED' }, { place });
    const theirs = await keptTurn(project, 'stays', 'echo THEIRS >a');
    const mine = await keptTurn(project, '../odd "owner"/', 'echo ONLY-MINE >b');
    project.sh('rm b');
    await project.store.forget('../odd "owner"/', signal);
    expect(project.allObjects()).not.toContain('ONLY-MINE');
    expect(project.allObjects()).toMatch(/THEIRS.*SHARED|SHARED.*THEIRS/s);
    expect(await project.changes(theirs)).toEqual(['A a']);
    expect(await failureOf(project.changes(mine))).toMatchObject({
      kind: 'not-found',
      cause: expect.stringContaining('no longer'),
    });
    expect(await project.take()).toBe(theirs.after);

    await project.repository.keep('stays', [theirs.after], signal);
    await project.store.forget('stays', signal);
    expect(readdirSync(project.root)).toEqual([]);
    expect((await failureOf(project.changes(theirs))).cause).toContain('no longer');
    expect(await project.changes(await project.turn('echo c >c'))).toEqual(['A c']);
    expect(project.logged).toEqual([]);
  });
});

test('stores a file again that is still there after its only snapshot was forgotten', async () => {
  const project = await testProject();
  await keptTurn(project, 'stays', 'echo a >a');
  await keptTurn(project, 'goes', 'echo STILL-HERE >b');
  await project.store.forget('goes', signal);
  expect(project.allObjects()).not.toContain('STILL-HERE');
  expect(project.keysIn(await project.take())).toEqual(['a', 'b']);
  expect(project.allObjects()).toContain('STILL-HERE');
});

test("forgets the names of an owner's files, though another keeps the last snapshot", async () => {
  const project = await testProject({ ...numberedFiles(20), 'ONLY-MINE': '' });
  const holders = () => project.sh(`grep -rl ONLY-MINE ${project.gitDir} || true`);
  await keptTurn(project, 'goes', 'rm ONLY-MINE');
  const theirs = await keptTurn(project, 'stays', 'echo a >a');
  expect(holders()).toContain('sharedindex');
  await project.store.forget('goes', signal);
  expect(holders() + project.allObjects()).not.toContain('ONLY-MINE');
  expect(project.sh(`git --git-dir ${project.gitDir} ls-files`).split('\n')).toContain('f19');
  expect(await project.take()).toBe(theirs.after);
  expect(project.logged).toEqual([]);
});

test('has one shared index however often git renews it, and counts it towards the bound', async () => {
  const project = await testProject(numberedFiles(20));
  const shared = () => readdirSync(project.gitDir).filter((name) => name.startsWith('sharedindex'));
  await keptTurn(project, 'chat', 'echo a >a');
  const first = shared();
  await keptTurn(project, 'chat', 'for n in $(seq 20); do echo $n >new$n; done');
  expect(shared()).toHaveLength(1);
  expect(shared()).not.toEqual(first);
  const sizes = project.sh(`cd ${project.gitDir}; cat index sharedindex.* objects/*/* | wc -c`);
  const plan = { host: project.host, limits: LIMITS, gitDirs: [project.gitDir], sweep: async () => false };
  expect(await trim(plan, signal)).toBe(Number(sizes));
});

test('forgets and trims without running git or making a folder where there is nothing', async () => {
  const project = await testProject();
  const spawn = vi.spyOn(project.host, 'spawn');
  const store = project.newStore();
  await Promise.all([store.forget('chat', signal), store.trim(signal), store.eraseAll(signal)]);
  expect(spawn).not.toHaveBeenCalled();
  expect(existsSync(project.root)).toBe(false);
});

test('does not disturb a take that is running, or what was just made and is not yet kept', async () => {
  const project = await testProject({ a: 'a' });
  const { repository, store } = project;
  await keptTurn(project, 'goes', 'echo b >b');
  project.sh('echo c >c');
  const before = await project.take();
  const blobs = await repository.writeBlobs([Buffer.from('merged')], signal);
  project.sh('echo d >d');
  const [after] = await Promise.all([project.take(), store.forget('goes', signal), store.trim(signal)]);
  await repository.keep('other', [before, after], signal);
  expect(await project.changes({ before, after })).toEqual(['A d']);
  expect(String(await repository.readBlobs(blobs, signal))).toBe('merged');
});

test('finishes forgetting once a snapshot that shared the text has gone unkept', async () => {
  const project = await testProject({ a: 'TEXT' }, { limits: { unkeptMs: 2000 } });
  await keptTurn(project, 'goes', 'echo b >b');
  await project.turn('echo c >c');
  await project.store.forget('goes', signal);
  await expect.poll(() => readdirSync(project.root)).toEqual([]);
});

test('refuses to keep a snapshot that has gone', async () => {
  const project = await testProject({ a: 'a' });
  const snapshot = await project.take();
  await project.store.eraseAll(signal);
  expect(readdirSync(project.root)).toEqual([]);
  expect((await failureOf(project.repository.keep('chat', [snapshot], signal))).kind).toBe('not-found');
});

test('drops the oldest snapshots to meet the bound, and never those of the last hour', async () => {
  const project = await testProject({}, { limits: { unkeptMs: 0 } });
  const turns: Range[] = [];
  for (const [turn, hours] of [9, 8, 7, 0, 0].entries()) {
    turns.push(await keptTurn(project, `chat ${turn}`, () => project.write({ data: randomBytes(100_000) })));
    project.sh(`find ${project.gitDir}/pins -type f -mmin -30 -exec touch -d '${hours} hours ago' {} +`);
  }
  const readable = () =>
    Promise.all(
      turns.map((range) =>
        project.changes(range).then(
          () => true,
          () => false,
        ),
      ),
    );
  await project.newStore({ diskBytes: 450_000, unkeptMs: 0 }).trim(signal);
  expect(await readable()).toEqual([false, false, true, true, true]);
  await project.newStore({ diskBytes: 1, unkeptMs: 0 }).trim(signal);
  expect(await readable()).toEqual([false, false, false, true, true]);
});

test('trims what nothing keeps once it is old, and has no git to run otherwise', async () => {
  const project = await testProject({ 'one/a': 'a', 'two/a': 'a' }, { subfolder: 'one', limits: { unkeptMs: 0 } });
  await project.turn('echo NEVER-KEPT >one/b');
  project.sh('rm one/b');
  const kept = await keptTurn(project, 'chat', 'echo c >one/c');
  await (await project.store.open(project.at('two'), signal)).take({}, signal);
  const spawn = vi.spyOn(project.host, 'spawn');
  await project.store.trim(signal);
  const listNames = vi.spyOn(project.host, 'listNames');
  await project.store.trim(signal);
  expect([spawn.mock.calls, listNames.mock.calls]).toEqual([[], []]);
  expect(readdirSync(project.root)).toHaveLength(2);

  await project.newStore({ recentMs: 0, unkeptMs: 0 }).trim(signal);
  expect(readdirSync(project.root)).toHaveLength(1);
  expect(project.allObjects()).not.toContain('NEVER-KEPT');
  expect(await project.changes(kept)).toEqual(['A c']);
});
