import type { PlatformPath } from 'node:path';

export { childOf, foldersAbove, lineageOf, nameOf, parentOf, pathOf } from '#main/host/keys';

export function keyOf(path: string): string {
  return Buffer.from(path).toString('latin1');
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

/** Arguments are Unicode and a command line is short on Windows. Other keys have to go through a program's input. */
export function fitsCommandLine(keys: string[]): boolean {
  return keys.length <= 100 && keys.join().length <= 8000 && keys.every((key) => /^[ -[\]-~]+$/.test(key));
}
