import { randomUUID } from 'node:crypto';
import { FailureError, toFailure } from '#shared/failure';
import type { Hermes } from './hermes';

/** A file's name may have 255 bytes, and a character up to four. */
const NAME_CHARACTERS = 60;

/** Puts a file where Hermes's tools can read it, and gives its path. */
export async function upload(hermes: Hermes, name: string, bytes: Uint8Array, signal: AbortSignal): Promise<string> {
  const ending = Array.from(name.replace(/[^\p{L}\p{M}\p{N}._-]+/gu, '_')).slice(-NAME_CHARACTERS);
  try {
    const path = await hermes.pathInHome(`cache/petasos/${randomUUID().slice(0, 8)}-${ending.join('')}`, signal);
    await hermes.host.writeFile(path, bytes, signal);
    return path;
  } catch (error) {
    const failure = toFailure(error);
    throw new FailureError({ ...failure, cause: `${name} was not attached. ${failure.cause}` });
  }
}
