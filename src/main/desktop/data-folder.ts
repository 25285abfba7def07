import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { getSystemErrorMessage } from 'node:util';
import { type Failure, messageOf } from '#shared/failure';
import type { Platform } from '#shared/platform';

/** Tries what Chromium's single-instance lock needs of the data folder, and gives the reason if that fails. */
export function dataFolderFailure(folder: string, platform: Platform): Failure | null {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const probe = mkdtempSync(join(folder, 'probe-'));
    try {
      // Except on Windows, the lock is a symbolic link, which some file systems cannot hold.
      if (platform !== 'win32') symlinkSync('nowhere', join(probe, 'link'));
    } finally {
      rmSync(probe, { recursive: true });
    }
    return null;
  } catch (error) {
    const errno: unknown = Reflect.get(Object(error), 'errno');
    const reason = typeof errno === 'number' ? getSystemErrorMessage(errno) : messageOf(error);
    return {
      kind: 'store',
      cause: `Petasos cannot write to its data folder, ${folder}: ${reason}.`,
      remedy: 'Make the folder writable and start Petasos again, or start it with another --user-data-dir.',
      details: messageOf(error),
    };
  }
}
