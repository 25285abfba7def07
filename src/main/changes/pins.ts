import type { Host } from '#main/host/host';
import { folderNameFor } from './git-folder';
import type { Snapshot } from './snapshot';
import { filesTwoDeep } from './stored-files';

// A pin is an empty file, pins/<owner>/<snapshot>. Unlike a ref, it takes no lock that a kill could leave behind.

export interface Pin {
  gitDir: string;
  /** Its file, from `gitDir`. */
  key: string;
  snapshot: Snapshot;
  ageMs: number;
}

export function pinFolder(owner: string): string {
  return `pins/${folderNameFor(owner)}`;
}

export async function addPins(
  host: Host,
  gitDir: string,
  owner: string,
  snapshots: Snapshot[],
  signal: AbortSignal,
): Promise<void> {
  const paths = snapshots.map((snapshot) => `${gitDir}/${pinFolder(owner)}/${snapshot}`);
  await Promise.all(paths.map((path) => host.writeFile(path, new Uint8Array(), signal)));
}

export async function readPins(host: Host, gitDir: string, signal: AbortSignal): Promise<Pin[]> {
  const files = await filesTwoDeep(host, gitDir, 'pins', signal);
  return files.flatMap(({ key, ageMs }) => {
    const [snapshot] = /(?<=\/)[0-9a-f]{40}$/.exec(key) ?? [];
    return snapshot ? [{ gitDir, key, snapshot, ageMs }] : [];
  });
}
