import type { HostFacts } from '../../host';
import { pathsOf } from '../../paths';

const WINDOWS_NULL = '\\\\.\\nul';

/** How Git's `ssh`, Cygwin's and Windows's own write a drive: `/c/`, `/cygdrive/c/` and `/c:/`. */
const DRIVE = /^\/(?:cygdrive\/)?([a-z]):?(?:\/|$)/i;

/** The file on this computer that an SSH config means. A relative one starts in `folder`. */
export function localPath(facts: HostFacts, path: string, folder = facts.home): string {
  const paths = pathsOf(facts);
  if (/^~(?:$|[\\/])/.test(path)) return paths.resolve(facts.home, `.${path.slice(1)}`);
  if (facts.platform !== 'win32') return paths.resolve(folder, path);
  if (/^(\/dev\/null|(\\\\\.\\)?nul)$/i.test(path)) return WINDOWS_NULL;
  return paths.resolve(
    folder,
    path.replace(DRIVE, (_, letter: string) => `${letter.toUpperCase()}:/`),
  );
}

export function isNullDevice(path: string): boolean {
  return path === '/dev/null' || path === WINDOWS_NULL;
}
