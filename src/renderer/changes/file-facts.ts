import type { ChangedFile, FileVersion, ListedFile } from '#shared/changes';
import { sizeLabel } from '../files/file-labels';

const TYPE_BITS = 0o170000;
const LINK = 0o120000;

export function isLink(version: FileVersion | null): boolean {
  return version !== null && (version.mode & TYPE_BITS) === LINK;
}

function permissions({ mode }: FileVersion): string {
  return (mode & ~TYPE_BITS).toString(8).padStart(3, '0');
}

/** What a header says of a file, beside its path and its counts. */
export function factsOf({ before, after, renamedFrom, lines }: ChangedFile): string[] {
  const facts: string[] = [];
  if (!before) facts.push('new');
  if (!after) facts.push('deleted');
  if (renamedFrom) facts.push(`renamed from ${renamedFrom.path}`);
  if (before && after && isLink(before) !== isLink(after)) facts.push(isLink(after) ? 'file → link' : 'link → file');
  else if (isLink(before ?? after)) facts.push('link');
  else if (before && after && before.mode !== after.mode)
    facts.push(`mode ${permissions(before)} → ${permissions(after)}`);
  else if (!before && after && after.mode & 0o100) facts.push('executable');
  const sizes = [before, after].flatMap((version) => (version ? [version.size] : []));
  if (lines === null) facts.push(sizeChange(sizes));
  else if (sizes.every((size) => size === 0)) facts.push('empty');
  return facts;
}

/** Sizes that differ, and would round to the same, are given in bytes. */
function sizeChange(sizes: number[]): string {
  const distinct = [...new Set(sizes)];
  const labels = distinct.map(sizeLabel);
  return (labels[0] === labels[1] ? distinct.map((size) => `${size.toLocaleString('en')} bytes`) : labels).join(' → ');
}

/** Whether its hunks can be undone one by one. A new or deleted file, and a link, go only as a whole. */
export function hasHunks({ before, after }: ChangedFile): boolean {
  return before !== null && after !== null && !isLink(before) && !isLink(after);
}

export function isUndone({ undone }: ListedFile, edit: number): boolean {
  return undone === 'all' || undone.includes(edit);
}
