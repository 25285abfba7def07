import type { HostFacts } from '../../host';
import { resolveIn } from '../../paths';

const WINDOWS_NULL = '\\\\.\\nul';

/** How Git's `ssh`, Cygwin's and Windows's own write a drive: `/c/`, `/cygdrive/c/` and `/c:/`. */
const DRIVE = /^\/(?:cygdrive\/)?([a-z]):?(?:\/|$)/i;

/** The file on this computer that an SSH config means. A relative one starts in `folder`. */
export function localPath(facts: HostFacts, path: string, folder = facts.home): string {
  if (facts.platform !== 'win32') return resolveIn(facts, folder, path);
  if (/^(\/dev\/null|(\\\\\.\\)?nul)$/i.test(path)) return WINDOWS_NULL;
  return resolveIn(facts, folder, path.replace(DRIVE, '/$1/'));
}

export function isNullDevice(path: string): boolean {
  return path === '/dev/null' || path === WINDOWS_NULL;
}
