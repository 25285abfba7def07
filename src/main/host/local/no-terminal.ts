import { FailureError, messageOf } from '#shared/failure';
import type { Platform } from '#shared/platform';

/** node-pty comes built for every Mac and Windows. On a Linux that its builds do not fit, it has to be compiled. */
function remedyOn(platform: Platform): string {
  return platform === 'linux'
    ? 'Install Python 3, make and a C++ compiler (on Debian and Ubuntu, `sudo apt-get install python3 make g++`). ' +
        'The next `npm start` or `petasos` builds it. A packaged app must be installed again.'
    : 'Install Petasos again. No compiler is needed.';
}

export function noTerminalFailure(platform: Platform, error: unknown): FailureError {
  return new FailureError({
    kind: 'not-found',
    cause: 'The terminal needs the module node-pty, which is missing or was not built for this computer.',
    remedy: `${remedyOn(platform)} Chats work without it.`,
    details: messageOf(error),
  });
}
