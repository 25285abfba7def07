import { pathOf } from './keys';
import type { Repository } from './repository';
import type { Step } from './snapshot';
import { sizeIn } from './stamps';

/**
 * The files that these steps may have moved a secret into, as `mv .env env.old` does, each with words that say so.
 * Taking one back would leave the user without the secret. No snapshot has its bytes, so its size is all that tells.
 */
export async function movedSecrets(
  repository: Repository,
  steps: Step[],
  signal: AbortSignal,
): Promise<[key: string, reason: string][]> {
  const found: [string, string][] = [];
  for (const { range } of steps) {
    const [before, after] = await Promise.all([
      repository.manifest(range.before, signal),
      repository.manifest(range.after, signal),
    ]);
    const bySize = new Map<number, string>();
    for (const [key, { why, version = '' }] of before.omitted)
      if (why === 'secret' && version !== after.omitted.get(key)?.version) bySize.set(sizeIn(version), key);
    if (bySize.size === 0) continue;
    for (const file of await repository.list(range, signal)) {
      const secret = file.after?.size && !file.renamedFrom && bySize.get(file.after.size);
      if (secret) found.push([file.key, `may be the only copy of ${pathOf(secret)}, which snapshots leave out`]);
    }
  }
  return found;
}
