import { FailureError, messageOf } from '#shared/failure';
import type { Platform } from '#shared/platform';

/** node-pty comes built for x64 and arm64, and only Linux runs on other processors. */
function remedyOn(platform: Platform): string {
  const again = 'The next `npm start` or `petasos` fetches it. A packaged app must be installed again.';
  return platform === 'linux'
    ? `${again} On a processor other than x64 or arm64, first install Python 3, make and a C++ compiler (on Debian and Ubuntu, \`sudo apt-get install python3 make g++\`).`
    : `${again} No compiler is needed.`;
}

export function noTerminalFailure(platform: Platform, error: unknown): FailureError {
  return new FailureError({
    kind: 'not-found',
    cause: 'The terminal needs the module node-pty, which is missing or was not built for this computer.',
    remedy: `${remedyOn(platform)} Chats work without it.`,
    details: messageOf(error),
  });
}
