import { type PlatformPath, posix, win32 } from 'node:path';
import { FailureError } from '#shared/failure';
import type { Host, HostFacts } from './host';

export function pathsOf({ platform }: HostFacts): PlatformPath {
  return platform === 'win32' ? win32 : posix;
}

/** Whether the path means the same in any working folder. On Windows, `\tools` and `C:tools` do not. */
export function isWholePath({ platform }: Pick<HostFacts, 'platform'>, path: string): boolean {
  return platform === 'win32' ? /^(?:[a-z]:|[\\/])[\\/]/i.test(path) : path.startsWith('/');
}

/** An absolute path. `~` and relative paths start in the host's home folder. */
export function expandHome(facts: HostFacts, path: string): string {
  return pathsOf(facts).resolve(facts.home, path.replace(/^~(?=$|[\\/])/, '.'));
}

/**
 * The absolute path of a file that a model named, or null for one on another computer: merely looking at
 * `\\server\share` makes Windows log in there. The share that `folder` lies on was the user's own choice.
 */
export function resolveIn(facts: HostFacts, folder: string | null, path: string): string | null {
  const paths = pathsOf(facts);
  const start = expandHome(facts, folder ?? '~');
  const resolved = /^~(?:$|[\\/])/.test(path) ? expandHome(facts, path) : paths.resolve(start, path);
  if (facts.platform !== 'win32') return resolved;
  const rootOf = (absolute: string): string => paths.parse(absolute).root.toLowerCase();
  const isOnDrive = /^[a-z]:\\/i.test(resolved);
  return isOnDrive || rootOf(resolved) === rootOf(start) ? resolved : null;
}

/** Gives the expanded path of a folder that exists on the host. */
export async function checkFolder(host: Host, path: string, signal: AbortSignal): Promise<string> {
  const folder = expandHome(await host.facts(signal), path);
  const [info] = await host.stat([folder], signal);
  if (info?.type === 'folder') return folder;
  throw new FailureError({
    kind: 'not-found',
    cause: info ? `${folder} is not a folder.` : `The folder ${folder} does not exist.`,
    remedy: 'Create it, or choose another folder.',
  });
}
