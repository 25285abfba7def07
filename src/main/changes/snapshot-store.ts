import type { Host } from '#main/host/host';
import { checkFolder, pathsOf } from '#main/host/paths';
import { FailureError, messageOf } from '#shared/failure';
import type { Log } from '#shared/log';
import { Activity } from './activity';
import { allEnded } from './all-ended';
import { findGit, type GitProgram } from './find-git';
import { Git } from './git';
import { explained } from './git-failures';
import { ensureGitFolder, folderNameFor, isFolderName } from './git-folder';
import { readGlobalIgnore } from './global-ignore';
import { keyIn } from './keys';
import { LIMITS, type Limits } from './limits';
import { pinFolder } from './pins';
import { realPaths } from './real-paths';
import { Repository } from './repository';
import { keysUnder } from './stored-files';
import { sweep } from './sweep';
import { trim } from './trim';

export type { Limits };

/** `trim` looks at the disk this often, or sooner if what has been stored since could have passed the bound. */
const TRIM_EVERY_MS = 10 * 60_000;

export interface StoreOptions {
  host: Host;
  /** A folder on the host that only this app uses. It need not exist. */
  root: (signal: AbortSignal) => Promise<string>;
  log: Log;
  limits?: Partial<Limits>;
}

/** The snapshots on one host: a bare git repository for each folder, all under one root. */
export class SnapshotStore {
  readonly #host: Host;
  readonly #limits: Limits;
  #program: GitProgram | null = null;
  #trimmed = { at: -Infinity, bytes: 0 };

  constructor(private readonly options: StoreOptions) {
    this.#host = options.host;
    this.#limits = { ...LIMITS, ...options.limits };
  }

  /** Writes nothing. The repository is made by its first take. */
  async open(path: string, signal: AbortSignal): Promise<Repository> {
    const host = this.#host;
    const [facts, root, given] = await Promise.all([
      host.facts(signal),
      this.options.root(signal),
      checkFolder(host, path, signal),
    ]);
    const paths = pathsOf(facts);
    const [folder = given, home = facts.home, realRoot = root] = await realPaths(
      host,
      [given, facts.home, root],
      signal,
    );
    if (keyIn(paths, folder, home) !== null || paths.dirname(folder) === folder) {
      const what =
        paths.relative(folder, home) === '' ? 'the home folder' : `${folder}, which holds much more than a project`;
      throw new FailureError({
        kind: 'invalid',
        cause: `No snapshots are taken of ${what}.`,
        remedy: "Start a chat in a project's folder to review and undo its changes.",
      });
    }
    if (keyIn(paths, realRoot, folder) !== null) {
      const cause = `${folder} is where the snapshots themselves are stored.`;
      throw new FailureError({ kind: 'invalid', cause, remedy: 'Start the chat in another folder.' });
    }
    return new Repository({
      git: await this.#git(paths.join(root, folderNameFor(folder)), signal),
      folder,
      ownRoot: keyIn(paths, folder, realRoot),
      limits: this.#limits,
      log: this.options.log,
      onStored: (bytes) => (this.#trimmed.bytes += bytes),
    });
  }

  /** For asking git about a folder's and the user's ignore rules, with none of that folder's config. */
  async emptyRepository(signal: AbortSignal): Promise<Git> {
    const [facts, root] = await Promise.all([this.#host.facts(signal), this.options.root(signal)]);
    const git = await this.#git(pathsOf(facts).join(root, 'empty'), signal);
    await ensureGitFolder(git, 'no folder', signal, await readGlobalIgnore(git, signal));
    return git;
  }

  /** Drops what this owner keeps, and removes from the disk all that nobody else does. */
  async forget(owner: string, signal: AbortSignal): Promise<void> {
    const pins = pinFolder(owner);
    const forgetIn = async (gitDir: string): Promise<void> => {
      // A `keep` that was asked for earlier comes first.
      const [found] = await Activity.of(gitDir).writing(() => this.#host.lstat(gitDir, [pins], signal), signal);
      if (found && (await this.#sweep(gitDir, [pins], true, signal)).isDue) this.#sweepLater(gitDir, signal);
    };
    await allEnded((await this.#gitDirs(signal)).map(forgetIn));
  }

  /** Holds the root within its bound, and drops what nothing keeps. */
  async trim(signal: AbortSignal): Promise<void> {
    const { at, bytes } = this.#trimmed;
    if (performance.now() - at < TRIM_EVERY_MS && bytes <= this.#limits.diskBytes) return;
    const gitDirs = await this.#gitDirs(signal);
    const sweepOne = (gitDir: string, unpin: string[]): Promise<boolean> => this.#trySweep(gitDir, unpin, signal);
    const left = await trim({ host: this.#host, limits: this.#limits, gitDirs, sweep: sweepOne }, signal);
    // Where the last hour alone passes the bound, each turn would otherwise pay for a sweep that frees nothing.
    this.#trimmed = { at: performance.now(), bytes: Math.min(left, this.#limits.diskBytes * 0.95) };
  }

  async eraseAll(signal: AbortSignal): Promise<void> {
    for (const gitDir of await this.#gitDirs(signal)) {
      const activity = Activity.of(gitDir);
      await activity.alone(() => this.#host.removeFolder(gitDir, signal).finally(() => activity.reset()), signal);
    }
  }

  async #gitDirs(signal: AbortSignal): Promise<string[]> {
    const [facts, root] = await Promise.all([this.#host.facts(signal), this.options.root(signal)]);
    const names = (await keysUnder(this.#host, root, [''], signal)).map((name) => name.slice(0, -1));
    return names.filter(isFolderName).map((name) => pathsOf(facts).join(root, name));
  }

  async #git(gitDir: string, signal: AbortSignal): Promise<Git> {
    this.#program ??= await findGit(this.#host, signal);
    return new Git(this.#host, this.#program, gitDir);
  }

  async #sweep(
    gitDir: string,
    unpin: string[],
    isForgetting: boolean,
    signal: AbortSignal,
  ): Promise<{ isDue: boolean }> {
    const git = (): Promise<Git> => this.#git(gitDir, signal);
    try {
      return await sweep({ host: this.#host, gitDir, limits: this.#limits, git, unpin, isForgetting }, signal);
    } catch (error) {
      throw explained(gitDir, error);
    }
  }

  /** One damaged repository must not keep the others from being trimmed. */
  async #trySweep(gitDir: string, unpin: string[], signal: AbortSignal): Promise<boolean> {
    try {
      await this.#sweep(gitDir, unpin, false, signal);
      return true;
    } catch (error) {
      this.options.log('app', `The snapshots in ${gitDir} are left for the next trim: ${messageOf(error)}`);
      return false;
    }
  }

  /** A snapshot that nobody has kept yet may share text with those that were forgotten. */
  #sweepLater(gitDir: string, signal: AbortSignal): void {
    // A timer can fire a little early.
    setTimeout(() => void this.#trySweep(gitDir, [], signal), this.#limits.unkeptMs + 100).unref();
  }
}
