import type { Host, PathInfo } from '#main/host/host';
import { pathsOf, resolveIn } from '#main/host/paths';
import type { Git } from './git';
import { IgnoreCheck, type RuleSource } from './ignore-check';
import { keyIn, keyOf, pathOf, upFrom } from './keys';
import { isFile } from './modes';
import { stampOf } from './stamps';

/** The ignore rules that come from the git repository which a folder is, or lies in. */
export interface OuterRules extends RuleSource {
  /** Absolute keys of the files that decide them. */
  files: string[];
  /** Differs when one of those does. */
  signature: string;
}

export function signatureOf(files: string[], infos: (PathInfo | null)[]): string {
  // Every git command of the user's touches .git, and only its presence matters.
  return infos.map((info, index) => (files[index]?.endsWith('.git') ? info?.inode : stampOf(info))).join();
}

/** Only reads the user's repository, and never points git at its configuration. */
export async function findOuterRules(git: Git, folder: string, signal: AbortSignal): Promise<OuterRules> {
  const { host } = git;
  const paths = pathsOf(await host.facts(signal));
  const above = upFrom(paths, folder);
  const marks = above.map((path) => keyOf(paths.join(path, '.git')));
  const found = await host.lstat(folder, marks, signal);
  const depth = found.findIndex((info) => info !== null && info.mode !== 0);
  const top = above[depth];
  const ownRules = { top: folder, excludeFile: null, index: null };
  if (top === undefined) return { ...ownRules, files: marks, signature: signatureOf(marks, found) };

  const dotGit = paths.join(top, '.git');
  // The .git file of a worktree or a submodule names its git folder, and a worktree's names the one that it shares.
  const isNamed = isFile(found[depth]?.mode ?? 0);
  const gitDir = isNamed ? await folderNamedIn(host, dotGit, signal) : dotGit;
  const shared = isNamed ? await folderNamedIn(host, paths.join(gitDir, 'commondir'), signal) : dotGit;
  const exclude = paths.join(shared, 'info', 'exclude');
  const ignoreFiles = above.slice(1, depth + 1).map((path) => paths.join(path, '.gitignore'));
  const files = [...marks.slice(0, depth + 1), ...[...ignoreFiles, exclude].map(keyOf)];
  const ownIndex = paths.join(gitDir, 'index');
  const [infos, [start, indexStart]] = await Promise.all([
    host.lstat(folder, files, signal),
    host.readStarts(folder, [exclude, ownIndex].map(keyOf), 1, signal),
  ]);
  // Git is given only files that the host has read, since it would follow a path to another machine.
  const index = indexStart ? ownIndex : null;
  // Git dies on an exclude file that it cannot read.
  const rules = { top, excludeFile: start ? exclude : null, index, files, signature: signatureOf(files, infos) };
  if (depth === 0) return rules;

  // The user chose this folder, so it is covered even where the repository around it ignores it, or all in it.
  const anyFile = `${keyIn(paths, top, folder)}/petasos-any-file`;
  const [isIgnored] = await IgnoreCheck.once(git, top, { ...rules, index: null }, [anyFile], signal);
  return isIgnored ? { ...rules, ...ownRules } : rules;
}

/** The file's own folder if it names none. */
async function folderNamedIn(host: Host, file: string, signal: AbortSignal): Promise<string> {
  const facts = await host.facts(signal);
  const folder = pathsOf(facts).dirname(file);
  const [line] = await host.readStarts(folder, [keyOf(file)], 4096, signal);
  const named = pathOf(line ?? '').replace(/^gitdir: /, '');
  return resolveIn(facts, folder, named.trim());
}
