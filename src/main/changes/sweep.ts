import type { Host } from '#main/host/host';
import { Activity } from './activity';
import type { Git } from './git';
import { Held } from './held';
import { sharedIndexes } from './index-file';
import { parentOf } from './keys';
import type { Limits } from './limits';
import { keepOnly } from './packs';
import { readPins } from './pins';

/** A file that is there from the moment that an owner is forgotten until its contents have left the disk. */
export const SWEEP_DUE = 'sweep-due';

export interface Sweep {
  host: Host;
  gitDir: string;
  limits: Limits;
  /** Called only if some of the repository stays. */
  git: () => Promise<Git>;
  /** Files or folders of pins that go first. */
  unpin: string[];
  /** The contents have to go, even if the next take is slower for it. */
  isForgetting: boolean;
}

/** Removes all that nobody keeps or may be about to. Tells whether the latter kept an owner from being forgotten. */
export function sweep(plan: Sweep, signal: AbortSignal): Promise<{ isDue: boolean }> {
  const { host, gitDir, limits, unpin } = plan;
  const activity = Activity.of(gitDir);
  return activity.alone(async () => {
    const [folder, due] = await host.lstat(gitDir, ['', SWEEP_DUE], signal);
    if (!folder) return { isDue: false };
    const isForgetting = plan.isForgetting || Boolean(due);
    const going = new Set(unpin);
    const pins = (await readPins(host, gitDir, signal)).filter(
      ({ key }) => !going.has(key) && !going.has(parentOf(key)),
    );
    const pinned = new Set(pins.sort((a, b) => a.ageMs - b.ageMs).map(({ snapshot }) => snapshot));
    const unkept = activity.unkept(limits.unkeptMs).filter((object) => !pinned.has(object));
    const warm = isForgetting ? null : activity.lastSnapshot(limits.recentMs);
    const staying = [...pinned, ...unkept, ...(warm ? [warm] : [])];
    if (staying.length === 0) {
      await host.removeFolder(gitDir, signal).finally(() => activity.reset());
      return { isDue: false };
    }

    if (isForgetting) await host.writeFile(`${gitDir}/${SWEEP_DUE}`, new Uint8Array(), signal);
    await Promise.all(unpin.map((key) => host.removeFolder(`${gitDir}/${key}`, signal)));
    const git = await plan.git();
    const indexed = staying.find((snapshot) => snapshot === activity.lastSnapshot());
    // A shared index still has the names of files that have left the folder.
    if (!indexed || isForgetting) await resetIndex(git, indexed ?? [...pinned][0], signal);
    await keepOnly(git, staying, signal).finally(() => (activity.held = new Held()));
    const isDue = isForgetting && unkept.length > 0;
    if (!isDue) await host.removeFile(`${gitDir}/${SWEEP_DUE}`, signal);
    return { isDue };
  }, signal);
}

/** The index may name only objects that stay. Where it agrees with `snapshot`, the next take need not read the file. */
async function resetIndex(git: Git, snapshot: string | undefined, signal: AbortSignal): Promise<void> {
  const { host, gitDir } = git;
  const reset = ['-c', 'core.splitIndex=false', 'read-tree', '-i', '--reset'];
  const isReset = snapshot && (await git.attempt([...reset, snapshot], signal)).code === 0;
  const going = [...(isReset ? [] : ['index']), ...(await sharedIndexes(host, gitDir, signal))];
  await Promise.all(going.map((key) => host.removeFile(`${gitDir}/${key}`, signal)));
}
