import { isSameVersion } from '#main/host/tree';
import { isBinary } from './file-contents';
import { takeBackEdits } from './merge-lines';
import { isLink } from './modes';
import type { Repository } from './repository';
import type { Entry } from './snapshot';

/** A file at both ends of a change, and now. */
export interface Versions {
  before: Entry | null;
  after: Entry | null;
  now: Entry | null;
}

export interface Merged {
  /** Where there is a conflict, this is what overwriting gives. */
  entry: Entry | null;
  conflict?: string;
}

/** Takes the change, or only these edits of it, back out of the file as it is now. */
export async function mergeFile(
  repository: Repository,
  { before, after, now }: Versions,
  edits: number[] | undefined,
  signal: AbortSignal,
): Promise<Merged> {
  if (edits?.length === 0 || isSameVersion(before, after) || isSameVersion(now, before)) return { entry: now };
  if (isSameVersion(now, after) && !edits) return { entry: before };
  if (!before || !after || isLink(before.mode) !== isLink(after.mode)) return mergeWhole({ before, after, now });

  if (!now || isLink(now.mode) !== isLink(after.mode)) {
    if (before.blob === after.blob) return { entry: now };
    const { entry } = await mergeFile(repository, { before, after, now: after }, edits, signal);
    return { entry, conflict: whatBecameOf(after, now) };
  }

  // Each bit is on or off, so modes cannot conflict.
  const changedBits = edits ? 0 : before.mode ^ after.mode;
  const mode = (now.mode & ~changedBits) | (before.mode & changedBits);
  const { blob, conflict } = await mergeContents(repository, { before, after, now }, edits, signal);
  return { entry: { blob, mode }, conflict };
}

/** For a change that added or deleted the file, or swapped a file and a link. */
function mergeWhole({ before, after, now }: Versions): Merged {
  if (isSameVersion(now, after)) return { entry: before };
  if (before && now && before.blob === now.blob && isLink(before.mode) === isLink(now.mode)) return { entry: now };
  return { entry: before, conflict: whatBecameOf(after, now) };
}

async function mergeContents(
  repository: Repository,
  { before, after, now }: Record<keyof Versions, Entry>,
  indexes: number[] | undefined,
  signal: AbortSignal,
): Promise<{ blob: string; conflict?: string }> {
  if (before.blob === after.blob || now.blob === before.blob) return { blob: now.blob };
  const whole = { blob: before.blob, conflict: now.blob === after.blob ? undefined : whatBecameOf(after, now) };
  if (isLink(now.mode) || (now.blob === after.blob && !indexes)) return whole;

  const [contents, edits, editsFromNow] = await Promise.all([
    repository.readBlobs([before.blob, after.blob, now.blob], signal),
    repository.editsBetween(before.blob, after.blob, signal),
    now.blob === after.blob ? [] : repository.editsBetween(now.blob, after.blob, signal),
  ]);
  if (contents.some(isBinary)) return whole;
  const [beforeText = '', afterText = '', nowText = ''] = contents.map((bytes) => bytes.toString('latin1'));
  const texts = { before: beforeText, after: afterText, now: nowText, edits, editsFromNow };
  const { text, overlaps } = takeBackEdits(texts, indexes);
  return {
    blob: text === nowText ? now.blob : await repository.writeBlob(Buffer.from(text, 'latin1'), signal),
    conflict: overlaps ? 'was edited in the same lines since' : undefined,
  };
}

function whatBecameOf(after: Entry | null, now: Entry | null): string {
  if (!now) return 'was deleted or moved since';
  if (!after) return 'was made again since';
  if (isLink(now.mode) !== isLink(after.mode)) return isLink(now.mode) ? 'is a link now' : 'is no longer a link';
  if (now.blob === after.blob) return 'was given other permissions since';
  return isLink(now.mode) ? 'points somewhere else now' : 'was edited since';
}
