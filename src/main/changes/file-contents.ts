import { imageType } from '#main/host/file-view';
import type { ChangedFile, FileContents } from '#shared/changes';
import { editsBetween } from './edits';
import type { Git } from './git';
import { isLink } from './modes';
import { readObjects } from './objects';
import type { Entry } from './snapshot';

/** Git's own test, so that a file has counts of lines exactly when it shows as text. */
export function isBinary(bytes: Buffer | null): boolean {
  return bytes?.subarray(0, 8000).includes(0) ?? false;
}

export async function readContents(
  git: Git,
  file: ChangedFile,
  entries: [before: Entry | null, after: Entry | null],
  signal: AbortSignal,
): Promise<FileContents> {
  const blobs = entries.flatMap((entry) => entry?.blob ?? []);
  const read = await readObjects(git, blobs, signal);
  const [before = null, after = null] = entries.map((entry) => entry && read[blobs.indexOf(entry.blob)]);

  const type = imageType(file.path);
  if (type && type !== 'svg+xml' && (isBinary(before) || isBinary(after))) {
    const urlOf = (bytes: Buffer | null, entry: Entry | null): string | null =>
      bytes && entry && !isLink(entry.mode) ? `data:image/${type};base64,${bytes.toString('base64')}` : null;
    return { type: 'image', before: urlOf(before, entries[0]), after: urlOf(after, entries[1]) };
  }
  if (isBinary(before) || isBinary(after)) return { type: 'binary' };

  const texts = { before: before?.toString() ?? '', after: after?.toString() ?? '' };
  if (entries[0] && entries[1]) {
    return { type: 'text', ...texts, edits: await editsBetween(git, [entries[0].blob, entries[1].blob], signal) };
  }
  const whole = { oldStart: 0, oldCount: countLines(texts.before), newStart: 0, newCount: countLines(texts.after) };
  return { type: 'text', ...texts, edits: whole.oldCount + whole.newCount > 0 ? [whole] : [] };
}

function countLines(text: string): number {
  return text.split('\n').length - (text === '' || text.endsWith('\n') ? 1 : 0);
}
