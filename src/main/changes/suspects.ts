import type { Host } from '#main/host/host';
import type { Visit } from './folder-scan';
import type { FolderState } from './folder-state';
import { childOf } from './keys';
import { COARSE_TICK_MS, stampOf } from './stamps';

/** The paths that have changed among those which git does not follow for us: folders, omissions and watched files. */
export async function findSuspects(
  host: Host,
  folder: string,
  state: FolderState,
  signal: AbortSignal,
): Promise<Visit[]> {
  const checks: { path: string; stamp: string | undefined; key: string }[] = [];
  for (const [key, { stamp, rules }] of state.folders) {
    checks.push({ path: key, stamp, key });
    if (rules !== '') checks.push({ path: childOf(key, '.gitignore'), stamp: rules, key });
  }
  for (const [key, { stamp }] of state.omitted) if (stamp !== null) checks.push({ path: key, stamp, key });
  for (const key of state.watched) checks.push({ path: key, stamp: state.files.get(key)?.stamp, key });

  const paths = checks.map(({ path }) => path);
  const infos = await host.lstat(folder, paths, signal);
  const suspects: Visit[] = [];
  for (const [index, { stamp, key }] of checks.entries()) {
    const info = infos[index] ?? null;
    if (stampOf(info) !== stamp) suspects.push({ key });
    else if (info && info.ageMs > COARSE_TICK_MS) state.watched.delete(key);
  }
  return suspects;
}
