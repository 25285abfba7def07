import { createHash } from 'node:crypto';
import { type Git, lineEnded } from './git';
import { snapshotGone } from './git-failures';

export function blobIdOf(bytes: Uint8Array): string {
  return createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex');
}

export function writeBlob(git: Git, bytes: Uint8Array, signal: AbortSignal): Promise<string> {
  return git.text(['hash-object', '-w', '--no-filters', '--stdin'], signal, { input: bytes });
}

export async function writeBlobs(git: Git, contents: Uint8Array[], signal: AbortSignal): Promise<string[]> {
  if (contents.length === 0) return [];
  const input = Buffer.concat(
    contents.flatMap((bytes) => [Buffer.from(`blob\ndata ${bytes.length}\n`), bytes, Buffer.from('\n')]),
  );
  await git.bytes(['fast-import', '--quiet', '--depth=0'], signal, { input });
  return contents.map(blobIdOf);
}

export async function readObjects(git: Git, names: string[], signal: AbortSignal): Promise<Buffer[]> {
  if (names.length === 0) return [];
  const output = await git.bytes(['cat-file', '--batch=%(objectsize)', '--buffer'], signal, {
    input: lineEnded(names),
  });
  let at = 0;
  return names.map(() => {
    const start = output.indexOf('\n', at) + 1;
    const end = start + sizeIn(output.toString('latin1', at, start - 1));
    at = end + 1;
    return output.subarray(start, end);
  });
}

export async function sizesOf(git: Git, names: string[], signal: AbortSignal): Promise<Map<string, number>> {
  const lines = await describe(git, names, signal);
  return new Map(names.map((name, index) => [name, sizeIn(lines[index])]));
}

export async function existing(git: Git, names: string[], signal: AbortSignal): Promise<string[]> {
  const lines = await describe(git, names, signal);
  return names.filter((_name, index) => /^\d+$/.test(lines[index] ?? ''));
}

async function describe(git: Git, names: string[], signal: AbortSignal): Promise<string[]> {
  if (names.length === 0) return [];
  const args = ['cat-file', '--batch-check=%(objectsize)', '--buffer'];
  return (await git.text(args, signal, { input: lineEnded(names) })).split('\n');
}

/** In place of a size, git says that the object is missing. */
function sizeIn(line = ''): number {
  if (!/^\d+$/.test(line)) throw snapshotGone();
  return Number(line);
}
