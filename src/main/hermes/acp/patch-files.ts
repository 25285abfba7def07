import type { PermissionRequest } from '#shared/chat';
import type { FileDiff } from '#shared/transcript/model';

const FILE_START = /(?<=^|\n)\*\*\* ?\w+ File: *(\S.*?)(?: -> .*)?\r?(?=\n|$)/g;

/** Gives each file of a patch a diff of its own, so that it has its own language and link. No line is left out. */
export function withPatchesSplit(request: PermissionRequest): PermissionRequest {
  return { ...request, diffs: request.diffs.flatMap((diff) => ('patch' in diff && filesIn(diff.patch)) || diff) };
}

function filesIn(patch: string): FileDiff[] | null {
  const starts = [...patch.matchAll(FILE_START)];
  if (starts.length < 2) return null;
  return starts.map(({ index, 1: path = '' }, place) => ({
    path,
    patch: patch.slice(place === 0 ? 0 : index, starts[place + 1]?.index),
  }));
}
