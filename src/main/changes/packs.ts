import { type Git, lineEnded } from './git';
import { isDiskFull } from './git-failures';
import { existing } from './objects';
import { keysUnder } from './stored-files';

/** Git syncs a pack to the disk, and not a loose object. So this is what makes snapshots outlast a power cut. */
export async function packLoose(git: Git, snapshots: string[], signal: AbortSignal): Promise<void> {
  if (snapshots.length === 0) return;
  await pack(git, snapshots, ['--unpacked', '--incremental'], signal);
  await git.bytes(['prune-packed', '--quiet'], signal);
}

/** Leaves one pack with these objects and all that they hold, and nothing else. Nothing may be writing meanwhile. */
export async function keepOnly(git: Git, objects: string[], signal: AbortSignal): Promise<void> {
  const { host, gitDir } = git;
  const name = await pack(git, await existing(git, objects, signal), ['--missing=allow-any'], signal);
  const keys = await keysUnder(host, gitDir, ['', 'objects/', 'objects/pack/'], signal);
  const staying = ['objects/', 'objects/pack/', 'objects/pack/.keep'];
  const isWaste = (key: string): boolean =>
    /^(objects\/|index-)/.test(key) && !staying.includes(key) && !key.startsWith(`objects/pack/pack-${name}.`);
  const waste = keys.filter(isWaste).map((key) => `${gitDir}/${key}`);
  await Promise.all(waste.map((path) => host.removeFolder(path, signal)));
}

/** Nothing may be writing meanwhile. */
export async function removeUnfinishedPacks({ host, gitDir }: Git, signal: AbortSignal): Promise<void> {
  const keys = (await keysUnder(host, gitDir, ['objects/pack/'], signal)).filter((key) => key.includes('/tmp_'));
  await Promise.all(keys.map((key) => host.removeFile(`${gitDir}/${key}`, signal)));
}

async function pack(git: Git, objects: string[], flags: string[], signal: AbortSignal): Promise<string> {
  // The search for deltas could hold the folder's queue for minutes.
  const args = ['pack-objects', '--quiet', '--revs', '--non-empty', '--window=0', ...flags, 'objects/pack/pack'];
  try {
    return await git.text(args, signal, { input: lineEnded(objects) });
  } catch (error) {
    if (isDiskFull(error)) await removeUnfinishedPacks(git, signal);
    throw error;
  }
}
