import { posix, win32 } from 'node:path';
import { parseArgs } from 'node:util';
import { thisPlatform } from '#main/host/this-platform';
import type { Platform } from '#shared/platform';

export interface Flags {
  cwd: string | null;
  demo: boolean;
  server: string | null;
  sshConfig: string | null;
}

/** Flags that are not ours are Electron's or Chromium's. `from` is the folder that relative paths start in. */
export function parseFlags(argv: string[], from: string, platform: Platform = thisPlatform): Flags {
  const paths = platform === 'win32' ? win32 : posix;
  const { values } = parseArgs({
    args: argv.slice(1),
    strict: false,
    options: {
      cwd: { type: 'string' },
      demo: { type: 'boolean' },
      server: { type: 'string' },
      'ssh-config': { type: 'string' },
    },
  });
  const text = (value: unknown): string | null => (typeof value === 'string' && value !== '' ? value : null);
  const local = (path: string | null): string | null =>
    path === null || path.startsWith('~') ? path : paths.resolve(from, path);
  const server = text(values.server);
  return {
    cwd: server === null ? local(text(values.cwd)) : text(values.cwd),
    demo: values.demo === true,
    server,
    sshConfig: local(text(values['ssh-config'])),
  };
}
