/*
 * What a host needs to swap the files of a folder for other versions.
 * A blob is the SHA-1 that git gives to a file's bytes or a link's target.
 */
import { FailureError } from '#shared/failure';
import { pathOf } from './keys';

/** Starts the name of a file that is not yet in its place. A kill can leave one behind. */
export const DRAFT_PREFIX = '.petasos-undo-';

export interface Version {
  blob: string;
  /** As `stat` gives it. */
  mode: number;
}

export interface Occupant {
  /** As the disk spells it. */
  key: string;
  mode: number;
  /** Null unless it is a file or a link that can be read, at the very path that was asked about. */
  blob: string | null;
}

/**
 * Null stands for no file. A key that ends in a slash is a folder, to be made, or removed if it is empty. Equal
 * versions write nothing, and like any others clear away the drafts beside the key.
 */
export interface Replacement {
  key: string;
  from: Version | null;
  to: Version | null;
}

export function isSameVersion(a: Pick<Occupant, 'blob' | 'mode'> | null, b: Version | null): boolean {
  return a?.blob === b?.blob && a?.mode === b?.mode;
}

/** Refuses a key that leads out of the folder or into a repository's own files. */
export function checkKeys(keys: string[], isWindows = false): void {
  const forbidden = isWindows ? /^(?:\.git|git~1|)[. ]*$|[\\:\0]/i : /^(?:\.git|\.{0,2})$|\0/i;
  const key = keys.find((each) =>
    each
      .replace(/\/$/, '')
      .split('/')
      .some((name) => forbidden.test(name)),
  );
  if (key === undefined) return;
  throw new FailureError({
    kind: 'invalid',
    cause: `${pathOf(key)} lies outside the folder or in a .git, where nothing is ever written.`,
    remedy: 'Undo the other files one by one.',
  });
}
