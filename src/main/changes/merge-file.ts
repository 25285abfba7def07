import { isSameVersion } from '#main/host/tree';
import { isLink } from './modes';
import type { Entry } from './snapshot';

/** A file at both ends of a change, and now. */
export interface Versions {
  before: Entry | null;
  after: Entry | null;
  now: Entry | null;
}

/** The blobs of a file that has to be merged line by line. */
export type TextMerge = Record<keyof Versions, string>;

export interface Merged {
  /** Where there is a conflict, this is what overwriting gives. */
  entry: Entry | null;
  conflict?: string;
  /** The entry's blob is still to be worked out from these. */
  texts?: TextMerge;
}

/** Takes the change, or only these edits of it, back out of the file as it is now. */
export function mergeFile({ before, after, now }: Versions, edits: number[] | undefined): Merged {
  if (edits?.length === 0 || isSameVersion(before, after) || isSameVersion(now, before)) return { entry: now };
  if (isSameVersion(now, after) && !edits) return { entry: before };
  if (!before || !after || isLink(before.mode) !== isLink(after.mode)) return mergeWhole({ before, after, now });

  if (!now || isLink(now.mode) !== isLink(after.mode)) {
    if (before.blob === after.blob) return { entry: now };
    return { ...mergeFile({ before, after, now: after }, edits), conflict: whatBecameOf(after, now) };
  }

  // Each bit is on or off, so modes cannot conflict.
  const changedBits = edits ? 0 : before.mode ^ after.mode;
  const mode = (now.mode & ~changedBits) | (before.mode & changedBits);
  if (before.blob === after.blob || now.blob === before.blob) return { entry: { blob: now.blob, mode } };
  const entry = { blob: before.blob, mode };
  if (now.blob === after.blob && (!edits || isLink(now.mode))) return { entry };
  if (isLink(now.mode)) return { entry, conflict: whatBecameOf(after, now) };
  return { entry, texts: { before: before.blob, after: after.blob, now: now.blob } };
}

/** For a change that added or deleted the file, or swapped a file and a link. */
function mergeWhole({ before, after, now }: Versions): Merged {
  if (isSameVersion(now, after)) return { entry: before };
  if (before && now && before.blob === now.blob && isLink(before.mode) === isLink(now.mode)) return { entry: now };
  return { entry: before, conflict: whatBecameOf(after, now) };
}

function whatBecameOf(after: Entry | null, now: Entry | null): string {
  if (!now) return 'was deleted or moved since';
  if (!after) return 'was made again since';
  if (isLink(now.mode) !== isLink(after.mode)) return isLink(now.mode) ? 'is a link now' : 'is no longer a link';
  if (now.blob === after.blob) return 'was given other permissions since';
  return isLink(now.mode) ? 'points somewhere else now' : 'was edited since';
}
