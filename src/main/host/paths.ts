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

/** The absolute path of a file that a model named. Whether it may be looked at is for `GuardedHost` to say. */
export function resolveIn(facts: HostFacts, folder: string | null, path: string): string {
  if (/^~(?:$|[\\/])/.test(path)) return expandHome(facts, path);
  // Hermes's shell on Windows is Git Bash, which writes `C:\Users` as `/c/Users`. A file URL leaves `/C:/Users`.
  const native =
    facts.platform === 'win32'
      ? path.replace(/^\/([a-z]):?\//i, (_all, drive: string) => `${drive.toUpperCase()}:/`)
      : path;
  return pathsOf(facts).resolve(expandHome(facts, folder ?? '~'), native);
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
