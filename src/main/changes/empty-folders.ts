// A folder that holds a file comes and goes with it. Snapshots list the others.
import type { Replacement } from '#main/host/tree';
import { foldersAbove, lineageOf } from './keys';
import type { Repository } from './repository';
import type { Range, Snapshot, Step } from './snapshot';

const FOLDER = { blob: '', mode: 0o040000 };

/** The empty folders of `current` once these steps, newest first, are taken back. */
export async function emptyFoldersWithout(
  repository: Repository,
  current: Snapshot,
  steps: Step[],
  signal: AbortSignal,
): Promise<string[]> {
  const folders = new Set((await repository.manifest(current, signal)).emptyFolders);
  for (const { range, files } of steps.filter(({ edits }) => !edits)) {
    const [chosen, above] = [new Set(files), new Set(files?.flatMap(foldersAbove))];
    const isConcerned = (folder: string): boolean =>
      !files || above.has(folder) || lineageOf(folder).some((key) => chosen.has(key));
    const { lost, gained } = await changeOfEmptyFolders(repository, range, signal);
    for (const folder of gained.filter(isConcerned)) folders.delete(folder);
    for (const folder of lost.filter(isConcerned)) folders.add(folder);
  }
  return [...folders];
}

export async function folderReplacements(
  repository: Repository,
  range: Range,
  signal: AbortSignal,
): Promise<Replacement[]> {
  const { lost, gained } = await changeOfEmptyFolders(repository, range, signal);
  return [
    ...lost.map((folder) => ({ key: `${folder}/`, from: FOLDER, to: null })),
    ...gained.map((folder) => ({ key: `${folder}/`, from: null, to: FOLDER })),
  ];
}

async function changeOfEmptyFolders(
  repository: Repository,
  range: Range,
  signal: AbortSignal,
): Promise<{ lost: string[]; gained: string[] }> {
  const read = async (snapshot: Snapshot): Promise<Set<string>> =>
    new Set((await repository.manifest(snapshot, signal)).emptyFolders).difference(new Set(['']));
  const [before, after] = await Promise.all([read(range.before), read(range.after)]);
  return { lost: [...before.difference(after)], gained: [...after.difference(before)] };
}
