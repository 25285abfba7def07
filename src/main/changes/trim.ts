import type { Host } from '#main/host/host';
import { sharedIndexes } from './index-file';
import type { Limits } from './limits';
import { type Pin, readPins } from './pins';
import { filesTwoDeep } from './stored-files';
import { SWEEP_DUE } from './sweep';

/** Each `keep` adds a pack, and git opens them all. */
const MOST_PACKS = 60;

export interface Trim {
  host: Host;
  limits: Limits;
  gitDirs: string[];
  /** False if it failed. */
  sweep: (gitDir: string, unpin: string[]) => Promise<boolean>;
}

interface Usage {
  bytes: number;
  pins: Pin[];
  hasWaste: boolean;
}

/** Runs git only on a repository that has something to lose. Gives the size of what is left. */
export async function trim({ host, limits, gitDirs, sweep }: Trim, signal: AbortSignal): Promise<number> {
  const usages = new Map<string, Usage>();
  const measure = async (gitDir: string): Promise<void> =>
    void usages.set(gitDir, await usageOf(host, gitDir, limits, signal));
  const total = (): number => [...usages.values()].reduce((sum, { bytes }) => sum + bytes, 0);
  await Promise.all(gitDirs.map(measure));

  const failed = new Set<string>();
  const shrink = async (gitDir: string, pins: Pin[]): Promise<void> => {
    const keys = pins.map(({ key }) => key);
    if (!(await sweep(gitDir, keys))) failed.add(gitDir);
    await measure(gitDir);
  };
  for (const gitDir of gitDirs) if (usages.get(gitDir)?.hasWaste) await shrink(gitDir, []);
  while (total() > limits.diskBytes) {
    const old = [...usages.values()]
      .flatMap(({ pins }) => pins)
      .filter(({ ageMs, gitDir }) => ageMs > limits.recentMs && !failed.has(gitDir));
    if (old.length === 0) break;
    // Snapshots share their files, so what one frees is known only after a sweep. Dropping several saves sweeps.
    const oldest = old.sort((a, b) => b.ageMs - a.ageMs).slice(0, Math.ceil(old.length / 5));
    for (const [gitDir, pins] of Map.groupBy(oldest, (pin) => pin.gitDir)) await shrink(gitDir, pins);
  }
  return total();
}

async function usageOf(host: Host, gitDir: string, { recentMs }: Limits, signal: AbortSignal): Promise<Usage> {
  const [objects, pins, [index, due, config, ...shared]] = await Promise.all([
    filesTwoDeep(host, gitDir, 'objects', signal),
    readPins(host, gitDir, signal),
    sharedIndexes(host, gitDir, signal).then((keys) =>
      host.lstat(gitDir, ['index', SWEEP_DUE, 'config', ...keys], signal),
    ),
  ]);
  const packs = objects.filter(({ key }) => key.endsWith('.pack'));
  // What is kept is packed, so a loose object is waste once it is old. So is a pack that was never finished.
  const hasLoose = objects.some(({ key, ageMs }) => !/\/(pack-|\.keep)/.test(key) && ageMs > recentMs);
  const isAbandoned = pins.length === 0 && ((index ?? config)?.ageMs ?? Infinity) > recentMs;
  return {
    bytes: [...objects, index, ...shared].reduce((sum, file) => sum + (file?.size ?? 0), 0),
    pins,
    hasWaste: Boolean(due) || hasLoose || isAbandoned || packs.length > MOST_PACKS,
  };
}
