import { join } from 'node:path';
import type { Platform } from '#shared/platform';
import { fileFailure } from '../failures';
import type { HostProcess } from '../host';
import { foldersAbove, pathOf } from '../keys';
import type { Occupant, Replacement } from '../tree';
import { BlobSource } from './blob-source';
import { FolderTree } from './folder-tree';
import { TreeWriter } from './tree-writer';

export async function examine(folder: string, keys: string[], signal: AbortSignal): Promise<(Occupant | null)[]> {
  const [tree, asked] = [new FolderTree(folder), new Set(keys)];
  const occupants: (Occupant | null)[] = [];
  for (const key of keys) occupants.push(await onKey(folder, key, signal, () => tree.occupant(key, asked)));
  return occupants;
}

export async function replaceFiles(
  platform: Platform,
  folder: string,
  replacements: Replacement[],
  program: HostProcess,
  signal: AbortSignal,
): Promise<number> {
  const source = new BlobSource(program);
  const needed = new Set(replacements.flatMap(({ key, to }) => (to ? foldersAbove(key) : [])));
  const writer = new TreeWriter(platform, new FolderTree(folder), source, needed);
  const end = (): void => void program.end();
  signal.addEventListener('abort', end);
  let done = 0;
  try {
    for (const replacement of replacements) {
      if (!(await onKey(folder, replacement.key, signal, () => writer.replace(replacement)))) break;
      done += 1;
    }
    await writer.sync();
    return done;
  } finally {
    signal.removeEventListener('abort', end);
    await source.close();
  }
}

/** Makes a failure name the user's file, and not a draft or a folder above it. */
async function onKey<Value>(
  folder: string,
  key: string,
  signal: AbortSignal,
  work: () => Promise<Value>,
): Promise<Value> {
  signal.throwIfAborted();
  try {
    return await work();
  } catch (error) {
    signal.throwIfAborted();
    throw fileFailure(join(folder, pathOf(key)), error);
  }
}
