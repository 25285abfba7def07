import type { BlobPair } from './edits';
import { isBinary } from './file-contents';
import type { TextMerge } from './merge-file';
import { takeBackEdits } from './merge-lines';
import { blobIdOf } from './objects';
import type { Repository } from './repository';

/** Bounds the memory that merges take. */
const BYTES_AT_ONCE = 32 * 1024 * 1024;

interface MergedBlob {
  blob: string;
  conflict?: string;
}

/** Takes the edits with these indexes, or all, back out of each file, in a few runs of git for all of them. */
export async function mergeTexts(
  repository: Repository,
  merges: TextMerge[],
  indexes: number[] | undefined,
  signal: AbortSignal,
): Promise<Map<TextMerge, MergedBlob>> {
  const sizes = await repository.sizesOf(merges.flatMap(blobsOf), signal);
  let bytes = 0;
  const batches = Map.groupBy(merges, (merge) => {
    for (const blob of blobsOf(merge)) bytes += sizes.get(blob) ?? 0;
    return Math.floor(bytes / BYTES_AT_ONCE);
  });
  const merged = new Map<TextMerge, MergedBlob>();
  for (const batch of batches.values())
    for (const [merge, result] of await mergeBatch(repository, batch, indexes, signal)) merged.set(merge, result);
  return merged;
}

async function mergeBatch(
  repository: Repository,
  merges: TextMerge[],
  indexes: number[] | undefined,
  signal: AbortSignal,
): Promise<Map<TextMerge, MergedBlob>> {
  const blobs = [...new Set(merges.flatMap(blobsOf))];
  const read = await repository.readBlobs(blobs, signal);
  const contents = new Map(blobs.map((blob, index) => [blob, read[index]]));
  const textOf = (blob: string): string => contents.get(blob)?.toString('latin1') ?? '';
  const isText = (merge: TextMerge): boolean => !blobsOf(merge).some((blob) => isBinary(contents.get(blob) ?? null));

  const merged = new Map<TextMerge, MergedBlob>();
  for (const merge of merges.filter((each) => !isText(each)))
    merged.set(merge, { blob: merge.before, conflict: merge.now === merge.after ? undefined : 'was edited since' });

  const texts = merges.filter(isText);
  const pairs = texts.flatMap(({ before, after, now }): BlobPair[] => [
    [before, after],
    [now, after],
  ]);
  const found = await repository.editsBetween(pairs, signal);
  const results = texts.map((merge, index) => {
    const [edits = [], editsFromNow = []] = found.slice(2 * index, 2 * index + 2);
    const versions = { before: textOf(merge.before), after: textOf(merge.after), now: textOf(merge.now) };
    const { text, overlaps } = takeBackEdits({ ...versions, edits, editsFromNow }, indexes);
    const result = Buffer.from(text, 'latin1');
    merged.set(merge, {
      blob: blobIdOf(result),
      conflict: overlaps ? 'was edited in the same lines since' : undefined,
    });
    return result;
  });
  await repository.writeBlobs(results, signal);
  return merged;
}

function blobsOf({ before, after, now }: TextMerge): string[] {
  return [before, after, now];
}
