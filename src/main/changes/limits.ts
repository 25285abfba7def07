import { MAX_DISK_GIGABYTES, MAX_FILE_MEGABYTES } from '#shared/changes';
import { FailureError } from '#shared/failure';

const MEGABYTE = 1024 * 1024;
const GIGABYTE = 1024 * MEGABYTE;

export interface Limits {
  /** The most files in one snapshot. */
  files: number;
  /** The most that they may hold together. */
  folderBytes: number;
  /** A larger file is left out. */
  fileBytes: number;
  /** The bound on all snapshots under one root. */
  diskBytes: number;
  /** The bound never drops a snapshot that was kept less than this long ago. */
  recentMs: number;
  /** How long a snapshot is safe between being made and being kept. */
  unkeptMs: number;
  /** How long a folder that is past a limit is refused without another look. */
  refusalMs: number;
}

export const LIMITS: Limits = {
  files: 100_000,
  folderBytes: GIGABYTE,
  fileBytes: MAX_FILE_MEGABYTES * MEGABYTE,
  diskBytes: MAX_DISK_GIGABYTES * GIGABYTE,
  recentMs: 60 * 60_000,
  unkeptMs: 2 * 60_000,
  refusalMs: 10 * 60_000,
};

export class FolderTooLarge extends FailureError {
  constructor(cause: string) {
    const remedy = 'Start the chat in a smaller folder, or list what need not be reviewed in a .gitignore at its top.';
    super({ kind: 'limit', cause, remedy });
  }
}

export function tooManyFiles(folder: string, { files }: Limits): FolderTooLarge {
  const cause = `${folder} has more than ${files.toLocaleString('en')} files, which is too many for snapshots.`;
  return new FolderTooLarge(cause);
}

export function tooManyBytes(folder: string, { folderBytes }: Limits): FolderTooLarge {
  const size = folderBytes >= GIGABYTE ? `${folderBytes / GIGABYTE} GB` : `${folderBytes / MEGABYTE} MB`;
  const cause = `The files in ${folder} come to more than ${size}, which is too much for snapshots.`;
  return new FolderTooLarge(cause);
}
