import { net } from 'electron';
import { FailureError, messageOf } from '#shared/failure';

const MAX_BYTES = 20 * 1024 * 1024;
const LIMIT_MS = 30_000;

/** An image that a reply points to, as a data URL. The page itself may make no requests. */
export async function fetchImage(url: string, signal: AbortSignal): Promise<string> {
  try {
    const response = await net.fetch(url, {
      credentials: 'omit',
      signal: AbortSignal.any([signal, AbortSignal.timeout(LIMIT_MS)]),
    });
    const type = response.headers.get('content-type')?.match(/^image\/[\w.+-]+/)?.[0];
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    if (!type || !response.body) throw new Error('it is not an image');
    const chunks: Uint8Array[] = [];
    let bytes = 0;
    for await (const chunk of response.body) {
      chunks.push(chunk);
      bytes += chunk.byteLength;
      if (bytes > MAX_BYTES) throw new Error('it is larger than 20 MB');
    }
    return `data:${type};base64,${Buffer.concat(chunks).toString('base64')}`;
  } catch (error) {
    throw new FailureError({
      kind: 'connection',
      cause: `The image could not be loaded: ${messageOf(error)}.`,
      remedy: 'Open its address in a browser.',
    });
  }
}
