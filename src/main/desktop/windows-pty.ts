import type { WindowsPty } from '#shared/ipc/terminal';
import type { Platform } from '#shared/platform';

/** node-pty uses ConPTY from this build of Windows on. */
const FIRST_CONPTY_BUILD = 18_309;

/**
 * A Windows console paints its rows again after a resize, over any that xterm has brought back from the scrollback.
 * Told of the console, xterm leaves them there. `release` is as `os.release()` gives it, such as `10.0.22631`.
 */
export function windowsPtyOf(platform: Platform, release: string): WindowsPty {
  if (platform !== 'win32') return {};
  const buildNumber = Number(release.split('.')[2]);
  return { backend: buildNumber >= FIRST_CONPTY_BUILD ? 'conpty' : 'winpty', buildNumber };
}
