import type { Git } from './git';

/**
 * Removes what a crash left damaged. Git would take a loose object that is cut short for the whole, and never write it
 * again. Packs are synced to the disk, and need no check. Only the holder of the folder's queue may call this.
 */
export async function repair(git: Git, signal: AbortSignal): Promise<void> {
  const { code, stderr } = await git.attempt(['fsck', '--no-full', '--no-dangling', '--no-progress'], signal);
  const damaged = code === 0 ? [] : ['index', ...new Set(stderr.match(/objects\/[0-9a-f]{2}\/[0-9a-f]{38}/g))];
  await Promise.all([...damaged, 'index.lock'].map((key) => git.host.removeFile(`${git.gitDir}/${key}`, signal)));
}
