import { pathsOf, resolveIn } from '#main/host/paths';
import type { Omission, OmittedPath } from '#shared/changes';
import type { Git } from './git';
import { IgnoreCheck } from './ignore-check';
import { keyIn, lineageOf, nameOf, pathOf } from './keys';
import { omittedAs, whyOmittedIn } from './manifest';
import { findOuterRules } from './outer-rules';
import { realPaths } from './real-paths';
import { hasSecretName } from './secrets';
import type { Snapshot } from './snapshot';
import { type Comparison, readEntries, readManifest } from './trees';

export function omittedChanges({ before, after, crossings }: Comparison): OmittedPath[] {
  const found = new Map<string, Omission>();
  for (const [one, other] of [
    [before, after],
    [after, before],
  ] as const) {
    for (const [key, { why, version }] of one.omitted) {
      const above = omittedAs(other, key);
      // Of a path that the other side left out with its folder, or did not follow, nothing is known.
      const otherVersion = above === undefined ? null : above === key ? other.omitted.get(key)?.version : undefined;
      if (version !== undefined && otherVersion !== undefined && version !== otherVersion) found.set(key, why);
    }
  }
  for (const crossing of crossings) {
    const manifest = crossing.after ? before : after;
    const key = omittedAs(manifest, crossing.key) ?? crossing.key;
    found.set(key, whyOmittedIn(manifest, key) ?? 'ignored');
  }
  return [...found].sort(([a], [b]) => (a < b ? -1 : 1)).map(([key, why]) => ({ path: pathOf(key), why }));
}

/** The snapshot answers for the paths that existed when it was taken, and today's rules for the others. */
export async function whyOmitted(
  git: Git,
  folder: string,
  snapshot: Snapshot,
  paths: string[],
  signal: AbortSignal,
): Promise<(Omission | null)[]> {
  if (paths.length === 0) return [];
  const [manifest, keys] = await Promise.all([readManifest(git, snapshot, signal), keysIn(git, folder, paths, signal)]);
  const open = keys.filter((key) => key !== null).filter((key) => key !== '' && !whyOmittedIn(manifest, key));
  const entries = await readEntries(git, snapshot, manifest, open, signal);
  const absent = open.filter((key) => !entries.has(key));
  const answers =
    absent.length > 0
      ? await IgnoreCheck.once(git, folder, await findOuterRules(git, folder, signal), absent, signal)
      : [];

  return keys.map((key) => {
    if (key === null) return 'outside';
    if (!absent.includes(key)) return whyOmittedIn(manifest, key);
    if (lineageOf(key).some((above) => hasSecretName(nameOf(above), above !== key))) return 'secret';
    return answers[absent.indexOf(key)] || key.split('/').includes('.git') ? 'ignored' : null;
  });
}

/** Where each path leads, as a key, or null if that is outside the folder. */
async function keysIn({ host }: Git, folder: string, paths: string[], signal: AbortSignal): Promise<(string | null)[]> {
  const facts = await host.facts(signal);
  const resolved = paths.map((path) => resolveIn(facts, folder, path));
  return (await realPaths(host, resolved, signal)).map((path) => keyIn(pathsOf(facts), folder, path));
}
