import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';

/** Names and contents are bytes, one to a character. A plain string is a file of mode 644. */
export type TreeFile = string | { text: string; mode: number } | { link: string };

export type Tree = Record<string, TreeFile>;

function pathIn(folder: string, key: string): Buffer {
  return Buffer.concat([Buffer.from(`${folder}/`), Buffer.from(key, 'latin1')]);
}

/** Walks the disk with no help from the code under test. An empty folder is listed as `name/`. */
export function readTree(folder: string, below = ''): Tree {
  const names = readdirSync(pathIn(folder, below), 'latin1');
  if (below !== '' && names.length === 0) return { [below]: '' };
  const entries = names.flatMap((name): [string, TreeFile][] => {
    const key = below + name;
    const path = pathIn(folder, key);
    const info = lstatSync(path);
    if (info.isDirectory()) return Object.entries(readTree(folder, `${key}/`));
    if (info.isSymbolicLink()) return [[key, { link: readlinkSync(path, 'latin1') }]];
    const [text, mode] = [readFileSync(path, 'latin1'), info.mode & 0o7777];
    return [[key, mode === 0o644 ? text : { text, mode }]];
  });
  return Object.fromEntries(entries);
}

/** Puts each file in place of whatever is at its path. Null only removes that. */
export function writeTree(folder: string, tree: Record<string, TreeFile | null>): void {
  for (const [key, file] of Object.entries(tree)) {
    const path = pathIn(folder, key);
    rmSync(path, { recursive: true, force: true });
    if (file === null) continue;
    mkdirSync(pathIn(folder, key.slice(0, key.lastIndexOf('/') + 1)), { recursive: true });
    if (key.endsWith('/')) continue;
    if (typeof file !== 'string' && 'link' in file) {
      symlinkSync(Buffer.from(file.link, 'latin1'), path);
    } else {
      const { text, mode } = typeof file === 'string' ? { text: file, mode: 0o644 } : file;
      writeFileSync(path, text, 'latin1');
      chmodSync(path, mode);
    }
  }
}
