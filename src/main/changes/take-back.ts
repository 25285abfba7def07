import { isSameVersion } from '#main/host/tree';
import { mergeFile, type TextMerge, type Versions } from './merge-file';
import { mergeTexts } from './merge-texts';
import type { Difference, Repository } from './repository';
import type { Entry, Range, Snapshot, Step } from './snapshot';

/** The deletion of the old name, and the addition of the new one. */
type Rename = [Difference, Difference];

export interface TakenBack {
  /** What each path becomes if every conflict is overwritten. */
  entries: Map<string, Entry | null>;
  /** Why a path conflicts. */
  reasons: Map<string, string>;
  /** The two names of each renamed file. To put back only one of them would lose or double the file. */
  renames: [string, string][];
}

/**
 * Takes the steps, newest first, back out of `current`, each file by itself. Finding a step's renames costs a diff, so
 * `renamesOf` can keep that to the steps whose files have changed since.
 */
export async function takeBack(
  repository: Repository,
  current: Snapshot,
  steps: Step[],
  renamesOf: 'all' | 'changed',
  signal: AbortSignal,
): Promise<TakenBack> {
  const differences = await repository.differences(
    steps.map(({ range }) => range),
    signal,
  );
  const changes = steps.map(({ files }, index) => {
    const chosen = files && new Set(files);
    return (differences[index] ?? []).filter(({ key }) => chosen?.has(key) ?? true);
  });
  const keys = [...new Set(changes.flat().map(({ key }) => key))];
  const found = await repository.entries(current, keys, signal);
  const entries = new Map(keys.map((key, index) => [key, found[index] ?? null]));
  const result: TakenBack = { entries, reasons: new Map(), renames: [] };
  for (const [index, { range, edits }] of steps.entries()) {
    const files = changes[index] ?? [];
    const isUntouched = !edits && files.every(({ key, after }) => isSameVersion(entries.get(key) ?? null, after));
    const pairs = isUntouched && renamesOf === 'changed' ? [] : await renamesAmong(repository, range, files, signal);
    await takeBackStep(repository, { files, pairs, edits }, result, signal);
  }
  return result;
}

async function takeBackStep(
  repository: Repository,
  { files, pairs, edits }: { files: Difference[]; pairs: Rename[]; edits?: number[] },
  { entries, reasons, renames }: TakenBack,
  signal: AbortSignal,
): Promise<void> {
  const now = (key: string): Entry | null => entries.get(key) ?? null;
  const report = (key: string, conflict: string | undefined): void => {
    if (conflict && !reasons.has(key)) reasons.set(key, conflict);
  };
  const unmerged: { key: string; reportAs: string; mode: number; texts: TextMerge }[] = [];
  const merge = (key: string, versions: Versions, reportAs = key): void => {
    const { entry, conflict, texts } = mergeFile(versions, edits);
    entries.set(key, entry);
    report(reportAs, conflict);
    if (entry && texts) unmerged.push({ key, reportAs, mode: entry.mode, texts });
  };
  const mergeAlone = ({ key, before, after }: Difference): void => merge(key, { before, after, now: now(key) });

  const mergeRenamed = ([old, renamed]: Rename): void => {
    const versions = { before: old.before, after: renamed.after };
    const moved = now(renamed.key);
    // Undoing some edits leaves the file under the name that it has now.
    if (edits) {
      const key = !moved && now(old.key) ? old.key : renamed.key;
      return merge(key, { ...versions, now: now(key) });
    }
    renames.push([old.key, renamed.key]);
    if (!moved && now(old.key)) return merge(old.key, { ...versions, now: now(old.key) });
    if (now(old.key)) mergeAlone(old);
    if (now(old.key) && !reasons.has(old.key)) return mergeAlone(renamed);
    entries.set(renamed.key, null);
    if (moved) return merge(old.key, { ...versions, now: moved }, renamed.key);
    entries.set(old.key, old.before);
    reasons.set(renamed.key, 'was deleted or moved since');
  };

  const paired = new Set(pairs.flat());
  for (const pair of pairs) mergeRenamed(pair);
  for (const change of files) if (!paired.has(change)) mergeAlone(change);

  const merged = await mergeTexts(
    repository,
    unmerged.map(({ texts }) => texts),
    edits,
    signal,
  );
  for (const { key, reportAs, mode, texts } of unmerged) {
    const { blob = texts.now, conflict } = merged.get(texts) ?? {};
    entries.set(key, { blob, mode });
    report(reportAs, conflict);
  }
}

/** As the user saw them listed. */
async function renamesAmong(
  repository: Repository,
  range: Range,
  changes: Difference[],
  signal: AbortSignal,
): Promise<Rename[]> {
  if (changes.every(({ before }) => before) || changes.every(({ after }) => after)) return [];
  const byKey = new Map(changes.map((change) => [change.key, change]));
  return (await repository.list(range, signal)).flatMap(({ key, renamedFrom }): Rename[] => {
    const [old, renamed] = [renamedFrom && byKey.get(renamedFrom.key), byKey.get(key)];
    return old && renamed ? [[old, renamed]] : [];
  });
}
