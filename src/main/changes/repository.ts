import type { Command, Host } from '#main/host/host';
import { checkFolder } from '#main/host/paths';
import type { Edit, FileContents, Omission, OmittedPath } from '#shared/changes';
import { isFailure } from '#shared/failure';
import type { Log } from '#shared/log';
import { Activity } from './activity';
import { type BlobPair, editsBetweenAll } from './edits';
import { readContents } from './file-contents';
import type { Git } from './git';
import { explained, isDiskFull, snapshotGone } from './git-failures';
import { Held, nameOfRange } from './held';
import { FolderTooLarge } from './limits';
import { listFiles, type VersionedFile } from './list-files';
import type { Manifest } from './manifest';
import { existing, readObjects, sizesOf, writeBlobs } from './objects';
import { omittedChanges, whyOmitted } from './omissions';
import { packLoose, removeUnfinishedPacks } from './packs';
import { addPins } from './pins';
import type { Difference, Entry, Range, Snapshot } from './snapshot';
import { stampOf } from './stamps';
import { type LastTake, type Place, Take } from './take';
import { compare, compareOne, derive, readEntries, readManifest } from './trees';

export type { Difference };

export interface RepositoryOptions extends Place {
  log: Log;
  /** Told the size of the files that a take has stored. */
  onStored: (bytes: number) => void;
}

/** The snapshots of one folder. One that is made lasts for `Limits.unkeptMs`, or for longer if it is kept. */
export class Repository {
  /** The real path. */
  readonly folder: string;
  readonly host: Host;
  readonly #git: Git;
  readonly #activity: Activity;

  constructor(private readonly options: RepositoryOptions) {
    this.folder = options.folder;
    this.host = options.git.host;
    this.#git = options.git;
    this.#activity = Activity.of(options.git.gitDir);
  }

  /** Takes run in the order asked. A path that changed after `asOf`, a `performance.now()`, stays as the last had it. */
  take({ asOf }: { asOf?: number }, signal: AbortSignal): Promise<Snapshot> {
    return this.#activity.alone(() => this.#take(asOf, signal), signal);
  }

  /**
   * Reads the folder ahead, unless the next take has one to build on. A turn that did not wait for its snapshot needs
   * that one as it is: a later one could hold the turn's changes, and one that is aborted leaves none.
   */
  takeFirst(signal: AbortSignal): Promise<void> {
    return this.#activity.alone(async () => {
      if (this.#activity.lastSnapshot() === null) await this.#take(undefined, signal);
    }, signal);
  }

  /** Once this resolves, the snapshots outlast a crash, and stay until the owner is forgotten or the bound drops them. */
  keep(owner: string, snapshots: Snapshot[], signal: AbortSignal): Promise<void> {
    const unique = [...new Set(snapshots)];
    return this.#writing(async () => {
      const { packed } = this.#activity.held;
      const loose = unique.filter((snapshot) => !packed.has(snapshot));
      await packLoose(this.#git, loose, signal).catch(async (error: unknown) => {
        this.#activity.reset();
        throw (await existing(this.#git, loose, signal)).length < loose.length ? snapshotGone() : error;
      });
      for (const snapshot of loose) packed.add(snapshot);
      await addPins(this.host, this.#git.gitDir, owner, unique, signal);
      for (const snapshot of unique) this.#activity.kept(snapshot);
    }, signal);
  }

  list(range: Range, signal: AbortSignal): Promise<VersionedFile[]> {
    return this.#explaining(async () => {
      const { lists } = this.#activity.held;
      const known = lists.get(nameOfRange(range));
      if (known) return known;
      const { differences, crossings } = await compareOne(this.#git, range, signal);
      const unchanged = new Map(crossings.map(({ key, before }) => [key, before]));
      const isClean = unchanged.size === 0 || differences.length === 0;
      const after = isClean ? range.after : await this.derive(range.after, unchanged, signal);
      const files = await listFiles(this.#git, { ...range, after }, differences, signal);
      lists.set(nameOfRange(range), files);
      return files;
    }, signal);
  }

  read(file: VersionedFile, signal: AbortSignal): Promise<FileContents> {
    return this.#explaining(() => readContents(this.#git, file, signal), signal);
  }

  /** Paths that are left out and are known to have changed, and those that crossed between covered and left out. */
  omittedChanges(range: Range, signal: AbortSignal): Promise<OmittedPath[]> {
    return this.#explaining(async () => omittedChanges(await compareOne(this.#git, range, signal)), signal);
  }

  /** For absolute paths, which may lead through links. Null stands for one that is covered. */
  whyOmitted(snapshot: Snapshot, paths: string[], signal: AbortSignal): Promise<(Omission | null)[]> {
    return this.#explaining(() => whyOmitted(this.#git, this.folder, snapshot, paths, signal), signal);
  }

  manifest(snapshot: Snapshot, signal: AbortSignal): Promise<Manifest> {
    return this.#explaining(() => readManifest(this.#git, snapshot, signal), signal);
  }

  /** For each range, sorted by key. A path that one side leaves out is in none. */
  async differences(ranges: Range[], signal: AbortSignal): Promise<Difference[][]> {
    return (await this.#explaining(() => compare(this.#git, ranges, signal), signal)).map(
      ({ differences }) => differences,
    );
  }

  entries(snapshot: Snapshot, keys: string[], signal: AbortSignal): Promise<(Entry | null)[]> {
    return this.#explaining(async () => {
      const entries = await readEntries(
        this.#git,
        snapshot,
        await readManifest(this.#git, snapshot, signal),
        keys,
        signal,
      );
      return keys.map((key) => entries.get(key) ?? null);
    }, signal);
  }

  /** The snapshot with these entries set or removed and, if they are given, with other empty folders. */
  derive(
    snapshot: Snapshot,
    changes: Map<string, Entry | null>,
    signal: AbortSignal,
    emptyFolders?: string[],
  ): Promise<Snapshot> {
    return this.#writing(
      async () => this.#activity.made(await derive(this.#git, snapshot, changes, emptyFolders, signal)),
      signal,
    );
  }

  readBlobs(blobs: string[], signal: AbortSignal): Promise<Buffer[]> {
    return this.#explaining(() => readObjects(this.#git, blobs, signal), signal);
  }

  sizesOf(blobs: string[], signal: AbortSignal): Promise<Map<string, number>> {
    return this.#explaining(() => sizesOf(this.#git, blobs, signal), signal);
  }

  writeBlobs(contents: Uint8Array[], signal: AbortSignal): Promise<string[]> {
    return this.#writing(
      async () => (await writeBlobs(this.#git, contents, signal)).map((blob) => this.#activity.made(blob)),
      signal,
    );
  }

  /** For each pair, the same edits as `read` gives. */
  editsBetween(pairs: BlobPair[], signal: AbortSignal): Promise<Edit[][]> {
    return this.#writing(() => editsBetweenAll(this.#git, pairs, signal), signal);
  }

  /** No take runs, and nothing is dropped, until `work` is done. It may call any method but `take`. */
  exclusive<Value>(work: () => Promise<Value>, signal: AbortSignal): Promise<Value> {
    return this.#activity.queued(work, signal);
  }

  /** For a host that runs git on the bare repository itself. */
  command(args: string[]): Command {
    return this.#git.command(args);
  }

  async #take(asOf: number | undefined, signal: AbortSignal): Promise<Snapshot> {
    const activity = this.#activity;
    await this.#repeatRefusal(signal);
    try {
      const last = await this.#takeOrRepair(asOf, signal);
      activity.setLast(last);
      activity.held.manifests.set(last.snapshot, last.manifest);
      return activity.made(last.snapshot);
    } catch (error) {
      if (error instanceof FolderTooLarge)
        activity.refusal = { error, at: performance.now(), stamp: await this.#topStamp(signal) };
      throw explained(this.#git.gitDir, error);
    }
  }

  /** A further attempt starts afresh, which meets both damage from a crash and a file that changed as git read it. */
  async #takeOrRepair(asOf: number | undefined, signal: AbortSignal): Promise<LastTake> {
    for (let attempt = 1; ; attempt++) {
      const take = new Take(this.options, signal);
      try {
        const earlier = this.#activity.claimLast();
        const last = await take.run(earlier, asOf);
        // A take that starts afresh may have found the repository damaged or gone.
        if (last.state !== earlier?.state) this.#activity.held = new Held();
        this.options.onStored(take.bytes);
        return last;
      } catch (error) {
        signal.throwIfAborted();
        await checkFolder(this.host, this.folder, signal);
        // A pack that was cut short would keep the disk full.
        if (isDiskFull(error)) await removeUnfinishedPacks(this.#git, signal);
        if (attempt === 3 || !isFailure(error, 'store') || isDiskFull(error)) throw error;
        this.options.log(
          'app',
          `A snapshot of ${this.folder} is tried again: ${error.failure.details ?? error.message}`,
        );
      }
    }
  }

  /** A change at the top of the folder, such as the .gitignore that the remedy asks for, ends a refusal at once. */
  async #repeatRefusal(signal: AbortSignal): Promise<void> {
    const { refusal } = this.#activity;
    if (!refusal) return;
    const isRecent = performance.now() - refusal.at < this.options.limits.refusalMs;
    if (isRecent && refusal.stamp === (await this.#topStamp(signal))) throw refusal.error;
    this.#activity.refusal = null;
  }

  async #topStamp(signal: AbortSignal): Promise<string> {
    return (await this.host.lstat(this.folder, ['', '.gitignore'], signal)).map(stampOf).join();
  }

  async #explaining<Value>(work: () => Promise<Value>, signal: AbortSignal): Promise<Value> {
    try {
      return await work();
    } catch (error) {
      signal.throwIfAborted();
      throw explained(this.#git.gitDir, error);
    }
  }

  #writing<Value>(work: () => Promise<Value>, signal: AbortSignal): Promise<Value> {
    return this.#activity.writing(() => this.#explaining(work, signal), signal);
  }
}
