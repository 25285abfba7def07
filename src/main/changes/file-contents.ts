import { imageType } from '#main/host/file-view';
import type { FileContents } from '#shared/changes';
import { allEnded } from './all-ended';
import { editsBetween } from './edits';
import type { Git } from './git';
import { entriesOf, type VersionedFile } from './list-files';
import { isLink } from './modes';
import { readObjects } from './objects';
import type { Entry } from './snapshot';

/** Git's own test, so that a file has counts of lines exactly when it shows as text. */
export function isBinary(bytes: Buffer | null): boolean {
  return bytes?.subarray(0, 8000).includes(0) ?? false;
}

export async function readContents(git: Git, file: VersionedFile, signal: AbortSignal): Promise<FileContents> {
  const entries = entriesOf(file);
  const [from = null, to = null] = entries;
  const blobs = entries.flatMap((entry) => entry?.blob ?? []);
  const [read, edits] = await allEnded([
    readObjects(git, blobs, signal),
    from && to && file.lines && editsBetween(git, [from.blob, to.blob], signal),
  ]);
  const [before = null, after = null] = entries.map((entry) => entry && read[blobs.indexOf(entry.blob)]);

  const type = imageType(file.path);
  if (type && type !== 'svg+xml' && (isBinary(before) || isBinary(after))) {
    const urlOf = (bytes: Buffer | null, entry: Entry | null): string | null =>
      bytes && entry && !isLink(entry.mode) ? `data:image/${type};base64,${bytes.toString('base64')}` : null;
    return { type: 'image', before: urlOf(before, from), after: urlOf(after, to) };
  }
  if (isBinary(before) || isBinary(after)) return { type: 'binary' };

  const texts = { before: before?.toString() ?? '', after: after?.toString() ?? '' };
  if (edits) return { type: 'text', ...texts, edits };
  const whole = { oldStart: 0, oldCount: countLines(texts.before), newStart: 0, newCount: countLines(texts.after) };
  return { type: 'text', ...texts, edits: whole.oldCount + whole.newCount > 0 ? [whole] : [] };
}

function countLines(text: string): number {
  return text.split('\n').length - (text === '' || text.endsWith('\n') ? 1 : 0);
}
