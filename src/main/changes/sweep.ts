import type { Host } from '#main/host/host';
import { Activity } from './activity';
import type { Git } from './git';
import type { Limits } from './limits';
import { keepOnly } from './packs';
import { readPins } from './pins';
import { repair } from './repair';

/** A file that is there from the moment that pins are to go until their contents have left the disk. */
export const SWEEP_DUE = 'sweep-due';

export interface Sweep {
  host: Host;
  gitDir: string;
  limits: Limits;
  /** Called only if some of the repository stays. */
  git: () => Promise<Git>;
  /** Files or folders of pins that go first. */
  unpin: string[];
}

/** Removes all that nobody keeps or may be about to. False if the latter stayed, so that another sweep is due. */
export function sweep({ host, gitDir, limits, git: openGit, unpin }: Sweep, signal: AbortSignal): Promise<boolean> {
  const activity = Activity.of(gitDir);
  return activity.alone(async () => {
    const [folder] = await host.lstat(gitDir, [''], signal);
    if (!folder) return true;
    await Promise.all(unpin.map((key) => host.removeFolder(`${gitDir}/${key}`, signal)));
    const pinned = new Set(
      (await readPins(host, gitDir, signal)).sort((a, b) => a.ageMs - b.ageMs).map(({ snapshot }) => snapshot),
    );
    const unkept = activity.unkept(limits.unkeptMs).filter((object) => !pinned.has(object));
    const staying = [...pinned, ...unkept];
    const last = activity.claimLast();
    if (staying.length === 0) {
      await host.removeFolder(gitDir, signal);
      return true;
    }

    await host.writeFile(`${gitDir}/${SWEEP_DUE}`, new Uint8Array(), signal);
    const git = await openGit();
    if (last && staying.includes(last.snapshot)) activity.setLast(last);
    else await resetIndex(git, [...pinned][0], signal);
    await keepOnly(git, staying, signal).catch(async () => {
      await repair(git, signal);
      await keepOnly(git, staying, signal);
    });
    if (unkept.length === 0) await host.removeFile(`${gitDir}/${SWEEP_DUE}`, signal);
    return unkept.length === 0;
  }, signal);
}

/** The index may name only objects that stay. Where it agrees with `snapshot`, the next take need not read the file. */
async function resetIndex(git: Git, snapshot: string | undefined, signal: AbortSignal): Promise<void> {
  const isReset = snapshot && (await git.attempt(['read-tree', '-i', '--reset', snapshot], signal)).code === 0;
  if (!isReset) await git.host.removeFile(`${git.gitDir}/index`, signal);
}
