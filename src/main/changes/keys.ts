import type { PlatformPath } from 'node:path';

// A key is the bytes of a path in the folder, one to a character, with `/` between names. The folder's own is ''.

export function keyOf(path: string): string {
  return Buffer.from(path).toString('latin1');
}

/** For people. Bytes that are not UTF-8 show as replacement characters. */
export function pathOf(key: string): string {
  return Buffer.from(key, 'latin1').toString();
}

/** The key of an absolute path, or null if that lies outside the folder. */
export function keyIn(paths: PlatformPath, folder: string, path: string): string | null {
  const relative = paths.relative(folder, path);
  const names = relative.split(paths.sep);
  return names[0] === '..' || paths.isAbsolute(relative) ? null : keyOf(names.join('/'));
}

/** An absolute path and the folders above it, deepest first. */
export function upFrom(paths: PlatformPath, path: string): string[] {
  const parent = paths.dirname(path);
  return parent === path ? [path] : [path, ...upFrom(paths, parent)];
}

export function childOf(folder: string, name: string): string {
  return folder === '' ? name : `${folder}/${name}`;
}

export function parentOf(key: string): string {
  return key.slice(0, Math.max(0, key.lastIndexOf('/')));
}

export function nameOf(key: string): string {
  return key.slice(key.lastIndexOf('/') + 1);
}

/** The key itself and the folders above it, deepest first, without ''. */
export function lineageOf(key: string): string[] {
  return key === '' ? [] : [key, ...lineageOf(parentOf(key))];
}

/** Arguments are Unicode and a command line is short on Windows. Other keys have to go through a program's input. */
export function fitsCommandLine(keys: string[]): boolean {
  return keys.length <= 100 && keys.join().length <= 8000 && keys.every((key) => /^[ -[\]-~]+$/.test(key));
}
