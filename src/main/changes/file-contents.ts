import { imageType } from '#main/host/file-view';
import type { ChangedFile, Edit, FileContents } from '#shared/changes';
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
    return { type: 'text', ...texts, edits: await editsBetween(git, entries[0].blob, entries[1].blob, signal) };
  }
  const whole = { oldStart: 0, oldCount: countLines(texts.before), newStart: 0, newCount: countLines(texts.after) };
  return { type: 'text', ...texts, edits: whole.oldCount + whole.newCount > 0 ? [whole] : [] };
}

export async function editsBetween(git: Git, before: string, after: string, signal: AbortSignal): Promise<Edit[]> {
  if (before === after) return [];
  const patch = await git.text(
    ['diff', '--text', '--unified=0', '--no-ext-diff', '--no-textconv', before, after],
    signal,
  );
  // Only \n ends a line here. With the `m` flag, `^` would match after a \r in the file too.
  return [...patch.matchAll(/\n@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/g)].map(
    ([, oldLine, oldLines = '1', newLine, newLines = '1']) => ({
      oldStart: startOf(oldLine, oldLines),
      oldCount: Number(oldLines),
      newStart: startOf(newLine, newLines),
      newCount: Number(newLines),
    }),
  );
}

/** A patch counts from 1, and names the line before a side that has none. */
function startOf(line: string | undefined, count: string): number {
  return Number(line) - (count === '0' ? 0 : 1);
}

function countLines(text: string): number {
  return text.split('\n').length - (text === '' || text.endsWith('\n') ? 1 : 0);
}
