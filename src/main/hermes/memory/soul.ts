// SOUL.md is a plain file, for which Hermes has no function or command that writes.
import { FailureError } from '#shared/failure';
import type { Hermes } from '../hermes';
import { readUserFile } from '../user-file';

const BOM = /^\ufeff/;

export async function readSoul(hermes: Hermes, signal: AbortSignal): Promise<string> {
  return asEdited(await readUserFile(hermes.host, await hermes.pathInHome('SOUL.md', signal), signal));
}

/** Keeps the file's byte order mark and line ends. Is refused if the file no longer reads as `old`. */
export async function saveSoul(hermes: Hermes, old: string, text: string, signal: AbortSignal): Promise<void> {
  const path = await hermes.pathInHome('SOUL.md', signal);
  const onDisk = await readUserFile(hermes.host, path, signal);
  if (asEdited(onDisk) === text) return;
  if (asEdited(onDisk) !== old) {
    throw new FailureError({
      kind: 'refused',
      cause: 'SOUL.md was not saved, because it has changed since you began to edit.',
      remedy: 'Both versions are still here.',
    });
  }
  const [mark = '', lineEnd = '\n'] = [BOM.exec(onDisk)?.[0], /\r\n?|\n/.exec(onDisk)?.[0]];
  await hermes.host.writeFile(path, Buffer.from(mark + text.replaceAll('\n', lineEnd)), signal);
}

/** As a text field holds it. */
function asEdited(text: string): string {
  return text.replace(BOM, '').replace(/\r\n?/g, '\n');
}
