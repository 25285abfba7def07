import type { Conflict, ConflictChoice, Omission } from '#shared/changes';
import { checkFolder, inTheWay } from './check-folder';
import { emptyFoldersWithout } from './empty-folders';
import { foldersAbove, pathOf } from './keys';
import { whyOmittedIn } from './manifest';
import { movedSecrets } from './moved-secrets';
import type { Difference, Repository } from './repository';
import type { Entry, Snapshot, Step } from './snapshot';
import { takeBack, type TakenBack } from './take-back';

export interface RevertPlan {
  /** `current` itself while there are conflicts. */
  target: Snapshot;
  /** Those that have no choice yet, or a choice that cannot be had. */
  conflicts: Conflict[];
  /** The keys that stay as they are: those chosen, and those that cannot be put back without them. */
  skipped: string[];
}

/** A name cannot be both a file and a folder, so a file that comes back pushes out those above or below it. */
interface Displacement {
  key: string;
  displaced: { key: string; mode: number };
}

const LEFT_OUT: Partial<Record<Omission, string>> = {
  ignored: 'is ignored now',
  secret: 'holds a secret now',
  'too-large': 'is too large now',
  nested: 'is part of another repository now',
};

/**
 * Works out `current` with these steps, newest first, taken back. It writes no file of the project. With 'overwrite'
 * it reads none either, and leaves empty folders as they are.
 */
export async function planRevert(
  repository: Repository,
  current: Snapshot,
  steps: Step[],
  choices: Map<string, ConflictChoice> | 'overwrite',
  signal: AbortSignal,
): Promise<RevertPlan> {
  if (choices === 'overwrite') {
    const { entries } = await takeBack(repository, current, steps, 'changed', signal);
    return { target: await repository.derive(current, entries, signal), conflicts: [], skipped: [] };
  }
  const { entries, reasons, renames } = await takeBack(repository, current, steps, 'all', signal);
  // These find the manifests held by now.
  const [emptyFolders, secrets] = await Promise.all([
    emptyFoldersWithout(repository, current, steps, signal),
    movedSecrets(repository, steps, signal),
  ]);

  const skipped = new Set([...entries.keys()].filter((key) => choices.get(key) === 'skip'));
  for (;;) {
    skipOtherNames(skipped, renames);
    const wanted = new Map([...entries].filter(([key]) => !skipped.has(key)));
    const target = await repository.derive(current, wanted, signal, emptyFolders);
    const [differences = []] = await repository.differences([{ before: current, after: target }], signal);
    const displacements = displacementsIn(differences, wanted);
    const blocked = displacements.filter(({ displaced }) => skipped.has(displaced.key));
    for (const { key } of blocked) skipped.add(key);
    if (blocked.length > 0) continue;

    const pushing = displacements.map(({ key, displaced }) => [key, inTheWay(key, displaced)] as const);
    const changing = new Set(differences.map(({ key }) => key));
    const losing = secrets.filter(([key]) => changing.has(key));
    const overlaps = [...reasons, ...pushing, ...losing].filter(([key]) => wanted.has(key) && !choices.has(key));
    const [leftOut, unsaved] = await Promise.all([
      leftOutOf(repository, current, [...wanted.keys()], signal),
      unsavedOnDisk(repository, differences, displacements, signal),
    ]);
    const conflicts = conflictsOf(new Map(overlaps), new Map([...unsaved, ...leftOut]));
    return { target: conflicts.length > 0 ? current : target, conflicts, skipped: [...skipped].toSorted() };
  }
}

function skipOtherNames(skipped: Set<string>, renames: TakenBack['renames']): void {
  for (let size = 0; size < skipped.size;) {
    size = skipped.size;
    for (const names of renames) {
      if (names.some((key) => skipped.has(key))) for (const key of names) skipped.add(key);
    }
  }
}

function displacementsIn(differences: Difference[], wanted: Map<string, Entry | null>): Displacement[] {
  const added = new Set(differences.filter(({ before }) => !before).map(({ key }) => key));
  const addedBelow = Map.groupBy(
    [...added].flatMap((key) => foldersAbove(key).map((folder) => ({ folder, key }))),
    ({ folder }) => folder,
  );
  return differences.flatMap(({ key: lost, before, after }) => {
    if (!before || after || wanted.get(lost) === null) return [];
    const above = foldersAbove(lost).filter((folder) => added.has(folder));
    const below = addedBelow.get(lost)?.map(({ key }) => key) ?? [];
    return [...above, ...below].map((key) => ({ key, displaced: { key: lost, mode: before.mode } }));
  });
}

async function leftOutOf(
  repository: Repository,
  current: Snapshot,
  keys: string[],
  signal: AbortSignal,
): Promise<[string, string][]> {
  const manifest = await repository.manifest(current, signal);
  return keys.flatMap((key): [string, string][] => {
    const why = whyOmittedIn(manifest, key);
    return why ? [[key, `${LEFT_OUT[why] ?? 'cannot be read now'}, so no snapshot holds it`]] : [];
  });
}

/** A file that would be pushed out counts against the one that pushes it, since only that one can be skipped. */
async function unsavedOnDisk(
  repository: Repository,
  differences: Difference[],
  displacements: Displacement[],
  signal: AbortSignal,
): Promise<[string, string][]> {
  const byDisplaced = Map.groupBy(displacements, ({ displaced }) => displaced.key);
  return (await checkFolder(repository, differences, signal)).conflicts.flatMap(
    ({ key, reason }): [string, string][] =>
      byDisplaced.get(key)?.map((each) => [each.key, inTheWay(each.key, each.displaced)]) ?? [[key, reason]],
  );
}

function conflictsOf(overlaps: Map<string, string>, unsaved: Map<string, string>): Conflict[] {
  return [...new Map([...overlaps, ...unsaved])]
    .toSorted(([a], [b]) => (a < b ? -1 : 1))
    .map(([key, reason]) => ({ key, path: pathOf(key), reason, canOverwrite: !unsaved.has(key) }));
}
