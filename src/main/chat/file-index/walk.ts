// Lists what lies below a folder, without what git ignores and without installed packages.
import { batches } from '#main/changes/batches';
import type { Git } from '#main/changes/git';
import { IgnoreCheck } from '#main/changes/ignore-check';
import { findOuterRules } from '#main/changes/outer-rules';
import { realPaths } from '#main/changes/real-paths';
import type { Host } from '#main/host/host';
import { ignoredByName, trackedAt } from './ignored';

export interface WalkPlan {
  host: Host;
  folder: string;
  /**
   * Git on a repository of ours, if the host has git. On the project's own it would heed the config and each `.git`
   * file below, which can name a program to run or another machine.
   */
  git: Git | null;
  maxPaths: number;
  signal: AbortSignal;
}

export interface Walked {
  /** Shallow ones first. A folder ends in a slash. */
  keys: string[];
  /** Whether the limit left the deepest out. */
  isCut: boolean;
}

/** A folder that is yet to be listed. */
interface Pending {
  /** Ends in a slash, but for the top's, which is empty. */
  key: string;
  /** Without git, the names that the .gitignore files above it list. */
  ignoredNames: string[];
  /** The key of the submodule or other repository below the top that it lies in, if any. */
  inner?: string;
}

const FOLDERS_AT_ONCE = 512;

/** What tools install or cache, which is left out even where no rule ignores it. */
const NEVER_ENTERED = new Set(
  `.git .hg .svn node_modules bower_components site-packages __pycache__ .venv .tox .mypy_cache .pytest_cache
  .ruff_cache .gradle .next .nuxt .turbo .terraform .cache`
    .split(/\s+/)
    .map((name) => `${name}/`),
);

/** In a home folder these hold the data of programs. */
const PROGRAM_DATA = /^(?:\..*|Library|AppData)\/$/;

export async function walkFolder(plan: WalkPlan): Promise<Walked> {
  const { host, git, signal } = plan;
  // Git works in the folder that a link leads to, which may lie in another repository than the link.
  const [folder = plan.folder] = await realPaths(host, [plan.folder], signal);
  const check = git && new IgnoreCheck(git, folder, await findOuterRules(git, folder, signal), signal);
  try {
    return await walk(plan, folder, check);
  } finally {
    check?.close();
  }
}

async function walk(plan: WalkPlan, realFolder: string, check: IgnoreCheck | null): Promise<Walked> {
  const { git, signal } = plan;
  // The check knows only the outer repository's index. An inner one's is read once a rule names something in it.
  const tracked = new Map<string, Set<string>>();
  const isTracked = ({ key, inner }: Pending): boolean => Boolean(inner && tracked.get(inner)?.has(withoutSlash(key)));
  const found: string[] = [];
  let level: Pending[] = [{ key: '', ignoredNames: [] }];
  while (level.length > 0) {
    const below: Pending[] = [];
    for (const batch of batches(level, FOLDERS_AT_ONCE)) {
      const entries = await entriesIn(plan, batch);
      const ignored = await check?.areIgnored(entries.map(({ key }) => withoutSlash(key)));
      for (const { inner } of entries.filter((_entry, index) => ignored?.[index])) {
        if (git && inner && !tracked.has(inner)) tracked.set(inner, await trackedAt(git, realFolder, inner, signal));
      }
      for (const entry of entries.filter((one, index) => !ignored?.[index] || isTracked(one))) {
        if (found.length === plan.maxPaths) return { keys: found, isCut: true };
        found.push(entry.key);
        if (entry.key.endsWith('/')) below.push(entry);
      }
    }
    level = below;
  }
  return { keys: found, isCut: false };
}

/** What lies in these folders, without what is left out by its name. */
async function entriesIn({ host, folder, git, maxPaths, signal }: WalkPlan, batch: Pending[]): Promise<Pending[]> {
  const { home } = await host.facts(signal);
  const keys = batch.map(({ key }) => key);
  const lists = await host.listNames(folder, keys, maxPaths + 1, signal);
  const entries: Pending[] = [];
  for (const [index, { key, ignoredNames: above, inner: around }] of batch.entries()) {
    const names = lists[index] ?? [];
    // A Python environment, whatever its folder is called.
    if (key !== '' && names.includes('pyvenv.cfg')) continue;
    const inner = names.includes('.git/') || names.includes('.git') ? key : around;
    const hasRules = !git && names.includes('.gitignore');
    const ignoredNames = hasRules
      ? [...above, ...(await ignoredByName(host, folder, `${key}.gitignore`, signal))]
      : above;
    for (const name of names) {
      if (NEVER_ENTERED.has(name) || name === '.git' || ignoredNames.includes(withoutSlash(name))) continue;
      if (key === '' && folder === home && PROGRAM_DATA.test(name)) continue;
      entries.push({ key: key + name, ignoredNames, inner });
    }
  }
  return entries;
}

function withoutSlash(key: string): string {
  return key.replace(/\/$/, '');
}
