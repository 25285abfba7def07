import { randomUUID } from 'node:crypto';
import type { Hermes } from './hermes';

/** Puts a file where Hermes's tools can read it, and gives its path. */
export async function upload(hermes: Hermes, name: string, bytes: Uint8Array, signal: AbortSignal): Promise<string> {
  const file = `${randomUUID().slice(0, 8)}-${name.replace(/[^\p{L}\p{N}._-]+/gu, '_').slice(-60)}`;
  const path = await hermes.pathInHome(`cache/petasos/${file}`, signal);
  await hermes.host.writeFile(path, bytes, signal);
  return path;
}
