import { access, close, constants, lstat, open, read, readdir, type Stats } from 'node:fs';
import { isAbsolute, sep } from 'node:path';
import type { PathInfo } from '../host';

// These calls take callbacks because `fs/promises` costs several times as much for each of 50,000 paths.

/** Enough to keep Node's threads busy, and few enough for other file work to get a turn. */
const AT_ONCE = 64;

/** Opening a named pipe would wait for a writer. Windows has neither flag, and no such pipes. */
const READ_FLAGS = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;

const REFUSED = { mode: 0, size: 0, ino: 0, mtimeMs: 0, ctimeMs: 0 };

export async function lstatAll(folder: string, keys: string[], signal: AbortSignal): Promise<(PathInfo | null)[]> {
  const found = await onEach<Pick<Stats, keyof typeof REFUSED> | null>(folder, keys, signal, (path, done) =>
    lstat(path, (error, info) => {
      if (!error) done(info);
      else done(error.code === 'ENOENT' || error.code === 'ENOTDIR' ? null : REFUSED);
    }),
  );
  const now = Date.now();
  return found.map((info) => {
    if (!info) return null;
    const { mode, size, ino, mtimeMs, ctimeMs } = info;
    return { mode, size, inode: ino, modifiedMs: mtimeMs, changedMs: ctimeMs, ageMs: now - ctimeMs };
  });
}

export function listAll(
  folder: string,
  keys: string[],
  max: number,
  signal: AbortSignal,
): Promise<(string[] | null)[]> {
  return onEach(folder, keys, signal, (path, done) =>
    access(path, constants.X_OK, (refusal) => {
      if (refusal) return done(null);
      readdir(path, { withFileTypes: true, encoding: 'buffer' }, (error, entries) => {
        if (error) return done(null);
        done(entries.slice(0, max).map((entry) => entry.name.toString('latin1') + (entry.isDirectory() ? '/' : '')));
      });
    }),
  );
}

export function readAllStarts(
  folder: string,
  keys: string[],
  maxBytes: number,
  signal: AbortSignal,
): Promise<(string | null)[]> {
  return onEach(folder, keys, signal, (path, done) =>
    open(path, READ_FLAGS, (refusal, file) => {
      if (refusal) return done(null);
      read(file, Buffer.allocUnsafe(maxBytes), 0, maxBytes, 0, (error, length, bytes) =>
        close(file, () => done(error ? null : bytes.toString('latin1', 0, length))),
      );
    }),
  );
}

async function onEach<Value>(
  folder: string,
  keys: string[],
  signal: AbortSignal,
  work: (path: Buffer, done: (value: Value) => void) => void,
): Promise<Value[]> {
  const start = Buffer.from(folder + sep).toString('latin1');
  const values: Value[] = [];
  for (let from = 0; from < keys.length; from += AT_ONCE) {
    signal.throwIfAborted();
    const paths = keys.slice(from, from + AT_ONCE).map((key) => (isAbsolute(key) ? key : start + key));
    const working = paths.map((path) => new Promise<Value>((done) => work(Buffer.from(path, 'latin1'), done)));
    values.push(...(await Promise.all(working)));
  }
  return values;
}
