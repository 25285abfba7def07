import type { Host } from '#main/host/host';
import { batches } from './batches';
import { type Git, nulEnded } from './git';
import { gitFailure, isDiskFull } from './git-failures';
import { IndexShell } from './index-shell';
import { fitsCommandLine } from './keys';
import { MANIFEST_KEY } from './manifest';
import { stampOf } from './stamps';
import { keysUnder } from './stored-files';

/** From this many files on, they go into one pack and not into a file each. Before 2.38, git made a pack for each. */
const PACK_FROM = 200;

/** For each file that it streams into a pack, git searches all the earlier ones. */
const FILES_PER_PACK = 5000;

/** Git then rewrites only the entries that changed. The rest lie in a shared index, which all later commands keep to. */
const SPLIT = ['-c', 'core.splitIndex=true'];

const LIST_TOUCHED = ['diff-files', '--name-only', '-z'];

export interface IndexChange {
  add: string[];
  remove: string[];
  manifestBlob: string;
}

/** A file that git could not read, or else the new tree if that has been written too. */
type Updated = { refused: string } | { tree: string | null };

/** The repository's index, which has the last snapshot, and lets git tell quickly which files have changed since. */
export class IndexFile {
  /** Waits to carry out the next `update`. */
  #shell: IndexShell | null = null;

  constructor(
    private readonly git: Git,
    private readonly folder: string,
  ) {}

  async stamp(signal: AbortSignal): Promise<string> {
    const [info = null] = await this.git.host.lstat(this.git.gitDir, ['index'], signal);
    return stampOf(info);
  }

  async keys(signal: AbortSignal): Promise<string[]> {
    return withoutManifest(await this.git.fields(['ls-files', '-z'], signal));
  }

  /** The files whose size, times or mode are not as the index has them. Their contents may be. */
  async touched(signal: AbortSignal): Promise<string[]> {
    return withoutManifest(await this.git.fields(LIST_TOUCHED, signal, { workTree: this.folder }));
  }

  /** As `touched`, and it lets the next `update` write the tree too. Call `close` once it has settled. */
  async touchedBeforeUpdate(signal: AbortSignal): Promise<string[]> {
    if ((await this.git.host.facts(signal)).platform === 'win32') return this.touched(signal);
    this.#shell = await IndexShell.start(this.git, this.folder, LIST_TOUCHED, signal);
    return withoutManifest(await this.#shell.listed());
  }

  /** The manifest's blob must be stored already. */
  async update({ add, remove, manifestBlob }: IndexChange, signal: AbortSignal): Promise<Updated> {
    const { git } = this;
    const options = { workTree: this.folder };
    let first = ['--cacheinfo', `100644,${manifestBlob},${MANIFEST_KEY}`];
    if (fitsCommandLine(remove))
      first = ['--force-remove', ...remove.map((key) => `./${key}`), '--no-force-remove', ...first];
    else
      await git.bytes(['update-index', '--force-remove', '-z', '--stdin'], signal, {
        ...options,
        input: nulEnded(remove),
      });

    const config = add.length >= PACK_FROM && git.program.version >= 238 ? ['-c', 'core.bigFileThreshold=1'] : [];
    const runs = add.length > 0 ? batches(add, FILES_PER_PACK) : [[]];
    for (const batch of runs) {
      const args = [...SPLIT, ...config, 'update-index', '--add', '--replace', '--remove', ...first, '-z', '--stdin'];
      const input = nulEnded(batch);
      const shell = batch === runs.at(-1) ? this.#shell : null;
      if (shell) this.#shell = null;
      const { code, stdout, stderr } = await (shell?.finish(args, input) ??
        git.attempt(args, signal, { ...options, input }));
      if (shell && code === 0) return { tree: stdout.toString('latin1').trimEnd() };
      first = [];
      if (code === 0) continue;
      const failure = gitFailure(git.gitDir, stderr);
      const refused = batch.find((key) => stderr.includes(`open("${key}")`) || stderr.includes(`lstat("${key}")`));
      if (refused === undefined || isDiskFull(failure)) throw failure;
      return { refused };
    }
    return { tree: null };
  }

  writeTree(signal: AbortSignal): Promise<string> {
    return this.git.text(['write-tree'], signal);
  }

  close(): void {
    this.#shell?.close();
  }
}

/** The files that have the bulk of a split index. */
export async function sharedIndexes(host: Host, gitDir: string, signal: AbortSignal): Promise<string[]> {
  return (await keysUnder(host, gitDir, [''], signal)).filter((key) => key.startsWith('sharedindex'));
}

function withoutManifest(keys: string[]): string[] {
  return keys.filter((key) => key !== MANIFEST_KEY);
}
