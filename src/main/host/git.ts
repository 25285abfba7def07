// The branch is read from files. Git itself would heed the repository's config, and on a Mac may be only a stub.
import type { Host, HostFacts } from './host';
import { expandHome, pathsOf, resolveIn } from './paths';
import { headIn } from './reftable';

/** HEAD sorts ahead of all branches, so the start of a table is enough. */
const MAX_BYTES = 64 * 1024;

/** What the file HEAD names where the real one is kept in tables. */
const IN_TABLES = 'refs/heads/.invalid';

/** Null wherever there is no answer: no repository, no branch, or files that cannot be read. */
export async function gitBranch(host: Host, cwd: string, signal: AbortSignal): Promise<string | null> {
  const head = await readHead(host, cwd, signal).catch(() => null);
  return /^refs\/heads\/(.+)$/.exec(head ?? '')?.[1] ?? null;
}

async function readHead(host: Host, cwd: string, signal: AbortSignal): Promise<string | null> {
  const facts = await host.facts(signal);
  const paths = pathsOf(facts);
  const gitDir = await findGitDir(host, facts, cwd, signal);
  if (!gitDir) return null;
  const read = async (...names: string[]): Promise<Buffer> =>
    Buffer.from(await host.readFile(paths.join(gitDir, ...names), MAX_BYTES, signal));

  const head = /^ref:\s*(\S+)/.exec(String(await read('HEAD')))?.[1] ?? null;
  if (head !== IN_TABLES) return head;
  const tables = String(await read('reftable', 'tables.list')).match(/^[\w-]+\.ref$/gm) ?? [];
  for (const table of tables.reverse()) {
    const newest = headIn(await read('reftable', table));
    if (newest !== undefined) return newest;
  }
  return null;
}

/** The nearest `.git` in or above the folder. In a worktree or a submodule it is a file that names the real one. */
async function findGitDir(host: Host, facts: HostFacts, cwd: string, signal: AbortSignal): Promise<string | null> {
  const paths = pathsOf(facts);
  const [start] = await host.stat([expandHome(facts, cwd)], signal);
  if (!start) return null;
  const upFrom = (folder: string): string[] =>
    paths.dirname(folder) === folder ? [folder] : [folder, ...upFrom(paths.dirname(folder))];
  const places = upFrom(start.realPath).map((folder) => paths.join(folder, '.git'));
  const found = await host.stat(places, signal);
  const nearest = found.findIndex((info) => info !== null);
  const place = places[nearest];
  if (!place || found[nearest]?.type === 'folder') return place ?? null;
  const named = /^gitdir: (.+)/.exec(String(Buffer.from(await host.readFile(place, MAX_BYTES, signal))))?.[1];
  return named ? resolveIn(facts, paths.dirname(place), named) : null;
}
