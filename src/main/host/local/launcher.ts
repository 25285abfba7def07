import { accessSync, constants, existsSync, statSync } from 'node:fs';
import type { Platform } from '#shared/platform';

/** A POSIX shell cannot close a descriptor above 9, and Node has no way to close any for a child. */
const BASH = '/bin/bash';

/** Without --norc, bash takes a socket on stdin for a remote login. With -p it ignores BASH_ENV and exported functions. */
const FLAGS = ['--norc', '-p', '-c'];

const SCRIPT = `
for petasos_fd in /proc/self/fd/*; do
  petasos_fd=\${petasos_fd##*/}
  ((petasos_fd > 2)) && exec {petasos_fd}>&-
done
exec -- "$@"`;

/**
 * Gives a command that becomes `argv`, with only its standard streams open.
 * On Linux a child inherits Chromium's files. If a page is starting just then, they include the page's end of its
 * channel, and Chromium does not notice that page's crash for as long as the child lives.
 * A program that cannot be run is left as it is, so that spawning it fails with the system's reason.
 */
export function withoutOurFiles(platform: Platform, argv: string[]): string[] {
  return platform === 'linux' && existsSync(BASH) && isRunnable(argv[0] ?? '')
    ? [BASH, ...FLAGS, SCRIPT, 'petasos', ...argv]
    : argv;
}

function isRunnable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
