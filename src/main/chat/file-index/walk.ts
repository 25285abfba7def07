// Lists what lies below a folder, without what git ignores and without installed packages.
import { batches } from '#main/changes/batches';
import type { Host } from '#main/host/host';
import { pathOf } from '#main/host/keys';
import { pathsOf } from '#main/host/paths';
import { ignoredByGit, ignoredByName } from './ignored';

export interface WalkPlan {
  host: Host;
  folder: string;
  /** The path of git on the host, if it has one. */
  git: string | null;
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
  /** The keys that git ignores in the repository that it is part of. Null outside one. */
  ignoredKeys: Set<string> | null;
  /** Outside a repository, the names that the .gitignore files above it list. */
  ignoredNames: string[];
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
  const { host, folder, maxPaths, signal } = plan;
  const facts = await host.facts(signal);
  const found: string[] = [];
  let level: Pending[] = [{ key: '', ignoredKeys: null, ignoredNames: [] }];
  while (level.length > 0) {
    const below: Pending[] = [];
    for (const batch of batches(level, FOLDERS_AT_ONCE)) {
      const keys = batch.map(({ key }) => key);
      const lists = await host.listNames(folder, keys, maxPaths + 1, signal);
      for (const [index, pending] of batch.entries()) {
        const { key } = pending;
        const names = lists[index] ?? [];
        // A Python environment, whatever its folder is called.
        if (key !== '' && names.includes('pyvenv.cfg')) continue;
        const rules = await rulesIn(plan, pathsOf(facts).join(folder, pathOf(key)), pending, names);
        for (const name of names) {
          if (NEVER_ENTERED.has(name) || name === '.git' || rules.ignoredKeys?.has(key + name)) continue;
          if (rules.ignoredNames.includes(name.replace(/\/$/, ''))) continue;
          if (key === '' && folder === facts.home && PROGRAM_DATA.test(name)) continue;
          if (found.length === maxPaths) return { keys: found, isCut: true };
          found.push(key + name);
          if (name.endsWith('/')) below.push({ ...rules, key: key + name });
        }
      }
    }
    level = below;
  }
  return { keys: found, isCut: false };
}

/** The top may lie anywhere in a repository. Below it, each submodule or other repository has rules of its own. */
async function rulesIn(plan: WalkPlan, path: string, pending: Pending, names: string[]): Promise<Pending> {
  const { host, folder, git, signal } = plan;
  const { key } = pending;
  const mayStartRepository = key === '' || names.includes('.git/') || names.includes('.git');
  const ignored = git !== null && mayStartRepository ? await ignoredByGit(host, git, path, signal) : null;
  if (ignored) return { key, ignoredKeys: new Set(ignored.map((inner) => key + inner)), ignoredNames: [] };
  if (pending.ignoredKeys || !names.includes('.gitignore')) return pending;
  const named = await ignoredByName(host, folder, `${key}.gitignore`, signal);
  return { ...pending, ignoredNames: [...pending.ignoredNames, ...named] };
}
