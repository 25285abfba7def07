import type { Conflict } from '#shared/changes';
import type { Replacement } from '#main/host/tree';
import { checkFolder } from './check-folder';
import { folderReplacements } from './empty-folders';
import { pathOf } from './keys';
import type { Difference, Repository } from './repository';
import type { Range } from './snapshot';

/**
 * Turns the folder's files from `before` to `after`. With conflicts, the files are left as they were found.
 *
 * Each path is at one of its two versions at every moment. So a run that was cut is finished by running it again,
 * and taken back by running the range reversed.
 */
export async function applyRange(
  repository: Repository,
  range: Range,
  signal: AbortSignal,
): Promise<{ conflicts: Conflict[] }> {
  const [[differences = []], folders] = await Promise.all([
    repository.differences([range], signal),
    folderReplacements(repository, range, signal),
  ]);
  if (differences.length + folders.length === 0) return { conflicts: [] };
  return repository.exclusive(async () => {
    const { replacements, conflicts } = await checkFolder(repository, differences, signal);
    if (conflicts.length > 0) {
      await removeDrafts(repository, differences, signal);
      return { conflicts };
    }

    const { done, stoppedAt } = await replace(repository, [...replacements, ...folders], signal);
    if (stoppedAt === undefined) return { conflicts: [] };
    await takeBack(repository, done, signal);
    const reason = 'changed while the files were being put back';
    return { conflicts: [{ key: stoppedAt, path: pathOf(stoppedAt), reason, canOverwrite: false }] };
  }, signal);
}

/** An earlier run may have been cut, and the next one may be of another range. */
async function removeDrafts(repository: Repository, differences: Difference[], signal: AbortSignal): Promise<void> {
  const unchanged = differences.map(({ key, before, after }) => ({ key, from: before ?? after, to: before ?? after }));
  await replace(repository, unchanged, signal);
}

/** Passes over a file that has changed again, since that is a later edit too. */
async function takeBack(repository: Repository, done: Replacement[], signal: AbortSignal): Promise<void> {
  let rest = done.map(({ key, from, to }) => ({ key, from: to, to: from }));
  while (rest.length > 0) ({ rest } = await replace(repository, rest, signal));
}

async function replace(
  repository: Repository,
  replacements: Replacement[],
  signal: AbortSignal,
): Promise<{ done: Replacement[]; stoppedAt?: string; rest: Replacement[] }> {
  // Deletions make way: for a folder in place of a file, a file in place of a folder, or a name in another case.
  const ordered = [...replacements.filter(({ to }) => !to), ...replacements.filter(({ to }) => to)];
  const source = repository.command(['cat-file', '--batch=%(objectsize)']);
  const count = await repository.host.replaceFiles(repository.folder, ordered, source, signal);
  return { done: ordered.slice(0, count), stoppedAt: ordered[count]?.key, rest: ordered.slice(count + 1) };
}
