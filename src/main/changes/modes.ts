// Modes as `stat` gives them. Node's constants are this computer's, and a mode may be a server's.

const TYPE = 0o170000;
const FILE = 0o100000;
const FOLDER = 0o040000;

const LINK = 0o120000;

export function isFile(mode: number): boolean {
  return (mode & TYPE) === FILE;
}

export function isFolder(mode: number): boolean {
  return (mode & TYPE) === FOLDER;
}

export function isLink(mode: number): boolean {
  return (mode & TYPE) === LINK;
}

/** Git knows a link, a file that its owner may run, and any other file. */
export function toGitMode(mode: number): string {
  return isLink(mode) ? '120000' : mode & 0o100 ? '100755' : '100644';
}

/** What a mode of git's stands for where plain files usually have the mode `usual`. */
export function fromGitMode(gitMode: string, usual: number): number {
  if (gitMode === '120000') return LINK | 0o777;
  return gitMode === '100755' ? usual | ((usual & 0o444) >> 2) : usual;
}
