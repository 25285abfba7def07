import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { app, nativeImage, utilityProcess } from 'electron';
import type { ImageAnswer } from '#main/media/image-worker';
import { FailureError } from '#shared/failure';
import workerPath from '../media/image-worker?modulePath';

/** In a process of its own, so that a bad image can take down only that, and its memory goes back at once. */
export async function prepareImage(name: string, given: Uint8Array, maxChars: number): Promise<string> {
  const bytes = /\.hei[cf]$/i.test(name) ? await decodeHeic(name, given) : given;
  const worker = utilityProcess.fork(workerPath, [], { serviceName: 'Petasos images' });
  const answer = await new Promise<ImageAnswer>((resolve) => {
    worker.once('message', resolve).once('exit', () => resolve({ trouble: 'crashed the image decoder' }));
    worker.postMessage({ bytes, maxChars });
  });
  worker.kill();
  if ('url' in answer) return answer.url;
  throw refused(name, answer.trouble);
}

/** sharp has no HEVC decoder. macOS has one, and Windows can have. */
async function decodeHeic(name: string, bytes: Uint8Array): Promise<Uint8Array> {
  const folder = await mkdtemp(join(app.getPath('temp'), 'petasos-'));
  try {
    await writeFile(join(folder, 'image.heic'), bytes);
    return (
      await nativeImage.createThumbnailFromPath(join(folder, 'image.heic'), { width: 1568, height: 1568 })
    ).toPNG();
  } catch {
    throw refused(name, 'is HEIC, which this system cannot decode');
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

function refused(name: string, trouble: string): FailureError {
  return new FailureError({
    kind: 'invalid',
    cause: `${name} ${trouble}.`,
    remedy: 'It was not attached. Your draft is unchanged.',
  });
}
