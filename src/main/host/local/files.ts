import { randomUUID } from 'node:crypto';
import { createReadStream, type Stats } from 'node:fs';
import { chmod, lstat, mkdir, readdir, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { Platform } from '#shared/platform';
import { hasCode } from '../failures';
import type { FileInfo, FolderEntry } from '../host';
import { isWindowsProgram } from '../programs';

export async function statFile(platform: Platform, path: string): Promise<FileInfo | null> {
  const isWindows = platform === 'win32';
  try {
    const info = await stat(path);
    const executable = info.isFile() && (isWindows ? isWindowsProgram(path) : (info.mode & 0o111) !== 0);
    return {
      type: typeOf(info),
      size: info.size,
      modifiedMs: info.mtimeMs,
      executable,
      realPath: await realpath(path),
    };
  } catch (error) {
    return isWindows && isWindowsProgram(path) && hasCode(error, 'EACCES', 'UNKNOWN') ? statAlias(path) : null;
  }
}

/** A program from the Microsoft Store is on the PATH as a link that can be started, but not followed. */
function statAlias(path: string): Promise<FileInfo | null> {
  return lstat(path).then(
    ({ size, mtimeMs }) => ({ type: 'file', size, modifiedMs: mtimeMs, executable: true, realPath: path }),
    () => null,
  );
}

function typeOf(info: Pick<Stats, 'isFile' | 'isDirectory'>): FileInfo['type'] {
  return info.isFile() ? 'file' : info.isDirectory() ? 'folder' : 'other';
}

export async function readStart(path: string, maxBytes: number): Promise<Uint8Array> {
  // Opening a named pipe would wait for a writer.
  if (!(await stat(path)).isFile()) throw new Error('Not a file');
  return maxBytes === 0 ? new Uint8Array() : buffer(createReadStream(path, { end: maxBytes - 1 }));
}

export async function replaceFile(path: string, bytes: Uint8Array): Promise<void> {
  const target = await realpath(path).catch(() => path);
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

export async function listFolder(folder: string, mayFollow = async (_link: string) => true): Promise<FolderEntry[]> {
  const entries = await readdir(folder, { withFileTypes: true });
  return Promise.all(
    entries.map(async (entry): Promise<FolderEntry> => {
      const { name } = entry;
      if (!entry.isSymbolicLink() || !(await mayFollow(join(folder, name)))) return { name, type: typeOf(entry) };
      return { name, type: await stat(join(folder, name)).then(typeOf, () => 'other' as const) };
    }),
  );
}
