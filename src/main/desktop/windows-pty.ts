import type { WindowsPty } from '#shared/ipc/terminal';
import type { Platform } from '#shared/platform';

/**
 * A Windows console paints its rows again after a resize, over any that xterm has brought back from the scrollback.
 * Told of the console, xterm leaves them there. `release` is as `os.release()` gives it, such as `10.0.22631`.
 */
export function windowsPtyOf(platform: Platform, release: string): WindowsPty {
  return platform === 'win32' ? { backend: 'conpty', buildNumber: Number(release.split('.')[2]) } : {};
}
