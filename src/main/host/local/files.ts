import { randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { chmod, mkdir, readdir, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { FileInfo, FolderEntry } from '../host';

export async function statFile(path: string): Promise<FileInfo | null> {
  try {
    const [info, realPath] = await Promise.all([stat(path), realpath(path)]);
    const type = info.isFile() ? 'file' : info.isDirectory() ? 'folder' : 'other';
    const executable = type === 'file' && (process.platform === 'win32' || (info.mode & 0o111) !== 0);
    return { type, size: info.size, modifiedMs: info.mtimeMs, executable, realPath };
  } catch {
    return null;
  }
}

export async function readStart(path: string, maxBytes: number): Promise<Uint8Array> {
  // Opening a named pipe would wait for a writer.
  if (!(await stat(path)).isFile()) throw new Error('Not a file');
  return maxBytes === 0 ? new Uint8Array() : buffer(createReadStream(path, { end: maxBytes - 1 }));
}

export async function replaceFile(path: string, bytes: Uint8Array): Promise<void> {
  const target = (await statFile(path))?.realPath ?? path;
  const mode = await stat(target).then(
    (info) => info.mode,
    () => 0o600,
  );
  await mkdir(dirname(target), { recursive: true, mode: 0o700 });
  const scratch = `${target}.${randomUUID()}.tmp`;
  try {
    await writeFile(scratch, bytes, { mode: 0o600, flush: true });
    await chmod(scratch, mode);
    await rename(scratch, target);
  } finally {
    await rm(scratch, { force: true });
  }
}

export async function listFolder(folder: string): Promise<FolderEntry[]> {
  const entries = await readdir(folder, { withFileTypes: true });
  return Promise.all(
    entries.map(async (entry): Promise<FolderEntry> => {
      const { name } = entry;
      if (entry.isSymbolicLink()) return { name, type: (await statFile(join(folder, name)))?.type ?? 'other' };
      return { name, type: entry.isFile() ? 'file' : entry.isDirectory() ? 'folder' : 'other' };
    }),
  );
}
