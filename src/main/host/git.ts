import type { Host } from './host';
import { run } from './run';

/** Null wherever git has no answer: no repository, no branch, or no git. */
export async function gitBranch(host: Host, cwd: string, signal: AbortSignal): Promise<string | null> {
  const argv = ['git', 'symbolic-ref', '--quiet', '--short', 'HEAD'];
  const finished = await run(host, { argv, cwd }, signal, { timeoutMs: 5000 }).catch(() => null);
  return finished?.code === 0 ? finished.stdout.trim() : null;
}
