import { expect, test, vi } from 'vitest';
import { planRevert } from '#main/changes/revert';
import { signal } from '../host/rig';
import { type Project, testProject } from './project';

/** The git commands that the work runs, by name. */
async function gitsOf<Value>({ host }: Project, work: () => Promise<Value>): Promise<[string[], Value]> {
  const spawn = vi.spyOn(host, 'spawn');
  const value = await work();
  const names = spawn.mock.calls.map(([{ argv }]) => argv.slice(1).find((arg) => !arg.startsWith('-')) ?? '');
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
