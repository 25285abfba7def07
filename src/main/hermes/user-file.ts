import { isUtf8 } from 'node:buffer';
import type { Host } from '#main/host/host';
import { FailureError, isFailure } from '#shared/failure';

const MAX_BYTES = 4 * 1024 * 1024;

/**
 * Exactly the text of a file that may be written back, with its byte order mark and line ends. A missing file is an
 * empty one. Throws for a file that would not survive the round trip.
 */
export async function readUserFile(host: Host, path: string, signal: AbortSignal): Promise<string> {
  const bytes = await host.readFile(path, MAX_BYTES + 1, signal).catch((error: unknown) => {
    if (isFailure(error, 'not-found')) return new Uint8Array();
    throw error;
  });
  if (bytes.length > MAX_BYTES) throw unreadable(path, 'it is larger than 4 MB');
  if (!isUtf8(bytes) || bytes.includes(0)) throw unreadable(path, 'it is not UTF-8 text');
  return Buffer.from(bytes).toString();
}

export function unreadable(path: string, reason: string): FailureError {
  return new FailureError({
    kind: 'invalid',
    cause: `${path} could not be read: ${reason}.`,
    remedy: 'Mend the file by hand. Petasos has not changed it.',
  });
}
