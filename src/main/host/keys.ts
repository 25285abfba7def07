// A key is the bytes of a path in a folder, one to a character, with `/` between names. The folder's own is ''.

/** For people. Bytes that are not UTF-8 show as replacement characters. */
export function pathOf(key: string): string {
  return Buffer.from(key, 'latin1').toString();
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

export function foldersAbove(key: string): string[] {
  return lineageOf(parentOf(key));
}
