import { batches } from './batches';
import { type Git, nulEnded } from './git';
import { gitFailure, isDiskFull } from './git-failures';
import { fitsCommandLine } from './keys';
import { MANIFEST_KEY } from './manifest';
import { stampOf } from './stamps';

/** From this many files on, they go into one pack and not into a file each. Before 2.38, git made a pack for each. */
const PACK_FROM = 200;

/** For each file that it streams into a pack, git searches all the earlier ones. */
const FILES_PER_PACK = 5000;

export interface IndexChange {
  add: string[];
  remove: string[];
  manifestBlob: string;
}

/** The repository's index, which has the last snapshot, and lets git tell quickly which files have changed since. */
export class IndexFile {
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
    return withoutManifest(
      await this.git.fields(['diff-files', '--name-only', '-z'], signal, { workTree: this.folder }),
    );
  }

  /** Gives a file that git could not read, if that is what stopped it. Otherwise all is done. */
  async update({ add, remove, manifestBlob }: IndexChange, signal: AbortSignal): Promise<string | null> {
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
    for (const batch of add.length > 0 ? batches(add, FILES_PER_PACK) : [[]]) {
      const args = [...config, 'update-index', '--add', '--replace', '--remove', ...first, '-z', '--stdin'];
      const { code, stderr } = await git.attempt(args, signal, { ...options, input: nulEnded(batch) });
      first = [];
      if (code === 0) continue;
      const failure = gitFailure(git.gitDir, stderr);
      const refused = batch.find((key) => stderr.includes(`open("${key}")`) || stderr.includes(`lstat("${key}")`));
      if (refused === undefined || isDiskFull(failure)) throw failure;
      return refused;
    }
    return null;
  }

  writeTree(signal: AbortSignal): Promise<string> {
    return this.git.text(['write-tree'], signal);
  }
}

function withoutManifest(keys: string[]): string[] {
  return keys.filter((key) => key !== MANIFEST_KEY);
}
