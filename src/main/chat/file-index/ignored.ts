import type { Git } from '#main/changes/git';
import { findOuterRules } from '#main/changes/outer-rules';
import type { Host } from '#main/host/host';
import { lineageOf, pathOf } from '#main/host/keys';
import { pathsOf } from '#main/host/paths';

const MAX_RULE_BYTES = 64 * 1024;

/** The keys that the repository at `key` tracks, with the folders above them. Only its index is read. */
export async function trackedAt(git: Git, folder: string, key: string, signal: AbortSignal): Promise<Set<string>> {
  const workTree = pathsOf(await git.host.facts(signal)).resolve(folder, pathOf(key));
  const { top, index } = await findOuterRules(git, workTree, signal);
  if (top !== workTree || index === null) return new Set();
  const { stdout } = await git.attempt(['ls-files', '-z'], signal, { workTree, env: { GIT_INDEX_FILE: index } });
  return new Set(
    stdout
      .toString('latin1')
      .split('\0')
      .flatMap((inner) => lineageOf(inner).map((name) => key + name)),
  );
}

/** Only git reads patterns, so without it just the rules that are a plain name count. */
export async function ignoredByName(host: Host, folder: string, key: string, signal: AbortSignal): Promise<string[]> {
  const [rules] = await host.readStarts(folder, [key], MAX_RULE_BYTES, signal);
  const text = new TextDecoder().decode(Buffer.from(rules ?? '', 'latin1'));
  return text
    .split('\n')
    .flatMap((line) => /^(?:\*\*\/|\/)?([^#!*?[/][^*?[/]*)\/?$/.exec(line.trim())?.[1] ?? [])
    .map((name) => Buffer.from(name).toString('latin1'));
}
