import { isFailure } from '#shared/failure';
import type { Host } from './host';

const MAX_BYTES = 4 * 1024 * 1024;

/** A small UTF-8 file without its byte order mark, or null if there is no such file. */
export async function readText(host: Host, path: string, signal: AbortSignal): Promise<string | null> {
  try {
    return new TextDecoder().decode(await host.readFile(path, MAX_BYTES, signal));
  } catch (error) {
    if (isFailure(error, 'not-found')) return null;
    throw error;
  }
}
