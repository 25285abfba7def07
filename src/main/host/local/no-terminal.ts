import { FailureError, messageOf } from '#shared/failure';
import type { Platform } from '#shared/platform';

/** node-pty comes built for macOS and Windows on x64 and arm64. Elsewhere npm compiles it. */
const TOOLCHAINS: Record<Platform, string> = {
  linux: 'Python 3, make and a C++ compiler (on Debian and Ubuntu, `sudo apt-get install python3 make g++`)',
  darwin: "Apple's developer tools (`xcode-select --install`)",
  win32: 'Python 3, and the Visual Studio Build Tools with "Desktop development with C++"',
};

export function noTerminalFailure(platform: Platform, error: unknown): FailureError {
  return new FailureError({
    kind: 'not-found',
    cause: 'The terminal needs the module node-pty, which is missing or was not built for this computer.',
    remedy: `Install ${TOOLCHAINS[platform]}. Then start Petasos again, which builds it. Chats work without it.`,
    details: messageOf(error),
  });
}
