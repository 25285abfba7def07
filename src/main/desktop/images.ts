import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { app, nativeImage, type UtilityProcess, utilityProcess } from 'electron';
import type { ImageAnswer } from '#main/media/image-worker';
import { FailureError } from '#shared/failure';
import workerPath from '../media/image-worker?modulePath';

/** Long enough to serve the next image of the same drop. */
const IDLE_MS = 3000;

let idle: { worker: UtilityProcess; timer: NodeJS.Timeout } | null = null;

function takeWorker(): UtilityProcess {
  const taken = idle;
  idle = null;
  clearTimeout(taken?.timer);
  return taken?.worker.pid ? taken.worker : utilityProcess.fork(workerPath, [], { serviceName: 'Petasos images' });
}

function giveBack(worker: UtilityProcess): void {
  const end = (): void => {
    if (idle?.worker === worker) idle = null;
    worker.kill();
  };
  idle = { worker: worker.removeAllListeners('exit'), timer: setTimeout(end, IDLE_MS) };
}

/** In a process of its own, so that a bad image can take down only that, and its memory soon goes back. */
export async function prepareImage(name: string, given: Uint8Array, maxChars: number): Promise<string> {
  const bytes = /\.hei[cf]$/i.test(name) ? await decodeHeic(name, given) : given;
  const worker = takeWorker();
  const answer = await new Promise<ImageAnswer>((resolve) => {
    worker.once('message', resolve).once('exit', () => resolve({ trouble: 'could not be read as an image' }));
    worker.postMessage({ bytes, maxChars });
  });
  giveBack(worker);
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
