import type { Git } from './git';

/** Removes the index, and any loose object that a crash left cut short. Git would take such a file for the object. */
export async function repair(git: Git, signal: AbortSignal): Promise<void> {
  const { host, gitDir } = git;
  await host.removeFile(`${gitDir}/index`, signal);
  const { stderr } = await git.attempt(['fsck', '--no-full', '--no-dangling', '--no-progress'], signal);
  const damaged = new Set(stderr.match(/objects\/[0-9a-f]{2}\/[0-9a-f]{38}/g));
  await Promise.all([...damaged].map((key) => host.removeFile(`${gitDir}/${key}`, signal)));
}
