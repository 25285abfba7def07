import type { FileDiff } from '#shared/transcript/model';
import { asText, type JsonObject } from './json-text';

/** The change that an edit tool's arguments ask for. */
export function proposedDiffs(name: string, args: JsonObject): FileDiff[] {
  const path = asText(args.path);
  if (name === 'write_file' && typeof args.content === 'string') return [{ path, oldText: '', newText: args.content }];
  if (name === 'skill_manage') return skillDiffs(args);
  if (name !== 'patch') return [];
  if (typeof args.old_string !== 'string') return splitPatch(asText(args.patch));
  return [{ path, oldText: args.old_string, newText: asText(args.new_string), isFragment: true }];
}

/** The path is the one that Hermes gives a live call, which starts in its home. */
function skillDiffs({ name, file_path, old_string, new_string, content, file_content }: JsonObject): FileDiff[] {
  const path = `skills/${asText(name)}/${asText(file_path) || 'SKILL.md'}`;
  if (typeof old_string === 'string')
    return [{ path, oldText: old_string, newText: asText(new_string), isFragment: true }];
  const newText = asText(content) || asText(file_content);
  return newText === '' ? [] : [{ path, oldText: '', newText }];
}

/**
 * Hermes's own diff names a file by its whole path. This gives it the name that the call used, as other steps have it.
 * A garbled one gives way to what the call proposed.
 */
export function diffsToShow(made: FileDiff[], proposed: FileDiff[] = []): FileDiff[] {
  const byLength = proposed.toSorted((a, b) => b.path.length - a.path.length);
  return made.map((diff) => {
    const twin = byLength.find(({ path }) => `/${diff.path}`.endsWith(`/${path.replace(/^\.?\//, '')}`));
    if (!twin) return diff;
    return isGarbled(diff) ? twin : { ...diff, path: twin.path };
  });
}

/** Where a file has no last newline, Hermes joins `-old` and `+new` in one line, so its hunk is a line short. */
function isGarbled(diff: FileDiff): boolean {
  if (!('patch' in diff)) return false;
  const [hunk = '', count = '1'] =
    /^@@ -\S+ \+\d+(?:,(\d+))? @@.*/s.exec(diff.patch.split(/^(?=@@ )/m).at(-1) ?? '') ?? [];
  return hunk !== '' && (hunk.match(/\n[ +]/g)?.length ?? 0) < Number(count);
}

/** One entry for each file of a `*** Begin Patch` text. */
export function splitPatch(patch: string): FileDiff[] {
  return patch.split(/^(?=\*\*\* ?\w+ File:)/m).flatMap((section) => {
    const path = /^\*\*\* ?\w+ File:(.+)/.exec(section)?.[1]?.trim();
    return path ? [{ path, patch: section.replace(/^\*\*\* ?End Patch\s*$/m, '') }] : [];
  });
}
