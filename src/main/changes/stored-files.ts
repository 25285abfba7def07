import type { Host } from '#main/host/host';
import { FailureError } from '#shared/failure';

export interface StoredFile {
  key: string;
  size: number;
  /** How long ago it was written, by the host's clock. */
  ageMs: number;
}

const ALL = 2 ** 30;

/** The names in folders of a repository. A folder that is missing has none, and one that cannot be read is a failure. */
export async function keysUnder(host: Host, gitDir: string, folders: string[], signal: AbortSignal): Promise<string[]> {
  const lists = await host.listNames(gitDir, folders, ALL, signal);
  const unlisted = folders.filter((_folder, index) => !lists[index]);
  if ((await host.lstat(gitDir, unlisted, signal)).some(Boolean)) {
    const remedy = 'Check its owner and its permissions.';
    throw new FailureError({ kind: 'no-access', cause: `A folder in ${gitDir} cannot be read.`, remedy });
  }
  return folders.flatMap((folder, index) => (lists[index] ?? []).map((name) => folder + name));
}

/** The files in the folders in `top`, which is how both pins and objects lie. */
export async function filesTwoDeep(
  host: Host,
  gitDir: string,
  top: string,
  signal: AbortSignal,
): Promise<StoredFile[]> {
  const folders = (await keysUnder(host, gitDir, [`${top}/`], signal)).filter((key) => key.endsWith('/'));
  const keys = await keysUnder(host, gitDir, folders, signal);
  const infos = await host.lstat(gitDir, keys, signal);
  return keys.flatMap((key, index) => {
    const info = infos[index];
    return info ? [{ key, size: info.size, ageMs: info.ageMs + info.changedMs - info.modifiedMs }] : [];
  });
}
