import { FailureError } from '#shared/failure';
import { allEnded } from './all-ended';
import { batches } from './batches';
import { FolderScan, type Visit } from './folder-scan';
import { FolderState } from './folder-state';
import type { Git } from './git';
import { ensureGitFolder } from './git-folder';
import { IgnoreCheck } from './ignore-check';
import { IndexFile } from './index-file';
import { LateChanges } from './late-changes';
import type { Limits } from './limits';
import { encodeManifest } from './manifest';
import { isFile, isLink } from './modes';
import { blobIdOf, writeBlob } from './objects';
import { findOuterRules, type OuterRules, signatureOf } from './outer-rules';
import { repair } from './repair';
import { START_BYTES, startsLikeKey } from './secrets';
import type { Snapshot } from './snapshot';
import { stampOf, UNSURE, versionOf } from './stamps';
import { findSuspects } from './suspects';

/** Each file that git cannot read, though we could, costs another run of git. */
const MOST_REFUSED = 20;

const FILES_AT_ONCE = 10_000;

export interface Place {
  git: Git;
  folder: string;
  ownRoot: string | null;
  limits: Limits;
}

/** What one take hands to the next. It holds for as long as the index has this stamp. */
export interface LastTake {
  snapshot: Snapshot;
  state: FolderState;
  rules: OuterRules;
  manifest: Buffer;
  indexStamp: string;
}

/** One snapshot in the making. If it fails, the LastTake that it was given is spoilt. */
export class Take {
  /** The size of the files that it stored. */
  bytes = 0;
  readonly #index: IndexFile;

  constructor(
    private readonly place: Place,
    private readonly signal: AbortSignal,
  ) {
    this.#index = new IndexFile(place.git, place.folder);
  }

  async run(last: LastTake | null, asOf: number | undefined): Promise<LastTake> {
    const isUsable = last && last.indexStamp === (await this.#index.stamp(this.signal));
    return isUsable ? this.#after(last, asOf).finally(() => this.#index.close()) : this.#afresh();
  }

  /** Walks the whole folder. Files that an index from an earlier run has are not read again. */
  async #afresh(): Promise<LastTake> {
    const { git, folder } = this.place;
    await ensureGitFolder(git, folder, this.signal);
    await repair(git, this.signal);
    const state = new FolderState();
    const rules = await findOuterRules(git, folder, this.signal);
    await this.#scan(state, rules, new LateChanges(state, undefined), (scan) => scan.visit([{ key: '' }]));

    const [indexed, touched] = await Promise.all([this.#index.keys(this.signal), this.#index.touched(this.signal)]);
    const stale = new Set([...touched, ...state.watched]);
    for (const key of indexed) {
      if (!state.files.has(key) || stale.has(key)) state.toRemove.add(key);
      else state.toAdd.delete(key);
    }
    return this.#store(state, rules, null);
  }

  async #after(last: LastTake, asOf: number | undefined): Promise<LastTake> {
    const { state } = last;
    const touching = this.#index.touchedBeforeUpdate(this.signal);
    const [touched, rules] = await allEnded([touching, this.#catchUp(last, touching, asOf)]);
    // Git does not read a file again that looks the same to it, unless the file has left the index.
    const seen = new Set(touched);
    for (const key of state.toAdd) if (!seen.has(key)) state.toRemove.add(key);
    return this.#store(state, rules, last);
  }

  /** Looks at the folders while git looks at the files. */
  async #catchUp(last: LastTake, touching: Promise<string[]>, asOf: number | undefined): Promise<OuterRules> {
    const { git, folder } = this.place;
    const { state } = last;
    const [suspects, ruleFiles] = await Promise.all([
      findSuspects(git.host, folder, state, this.signal),
      git.host.lstat(folder, last.rules.files, this.signal),
    ]);
    const hasNewRules = signatureOf(last.rules.files, ruleFiles) !== last.rules.signature;
    const rules = hasNewRules ? await findOuterRules(git, folder, this.signal) : last.rules;
    const late = new LateChanges(state, asOf);
    await this.#scan(state, rules, late, async (scan) => {
      await scan.visit(hasNewRules ? [...suspects, { key: '', hasNewRules }] : suspects);
      const touched = (await touching).filter((key) => state.files.has(key) && !state.toAdd.has(key));
      await scan.visit(touched.map((key): Visit => ({ key })));
      for (const key of touched) if (state.files.has(key) && !late.isHeld(key)) state.toAdd.add(key);
    });
    return rules;
  }

  async #scan(
    state: FolderState,
    rules: OuterRules,
    late: LateChanges,
    work: (scan: FolderScan) => Promise<void>,
  ): Promise<void> {
    const { git, folder, limits, ownRoot } = this.place;
    const { signal } = this;
    const ignores = new IgnoreCheck(git, folder, rules, signal);
    try {
      await work(new FolderScan({ host: git.host, folder, state, limits, ignores, ownRoot, late, signal }));
    } finally {
      ignores.close();
    }
    if (state.folders.has('')) return;
    throw new FailureError({ kind: 'no-access', cause: `${folder} cannot be read.`, remedy: 'Check its permissions.' });
  }

  async #store(state: FolderState, rules: OuterRules, last: LastTake | null): Promise<LastTake> {
    const { git } = this.place;
    await this.#screen(state);
    for (let refusals = 0; refusals <= MOST_REFUSED; refusals++) {
      const manifest = encodeManifest(state.manifest());
      const isSameManifest = last?.manifest.equals(manifest) ?? false;
      const [add, remove] = [[...state.toAdd], [...state.toRemove]];
      if (last && isSameManifest && add.length + remove.length === 0) return { ...last, rules };

      if (!isSameManifest) await writeBlob(git, manifest, this.signal);
      const updated = await this.#index.update({ add, remove, manifestBlob: blobIdOf(manifest) }, this.signal);
      if ('refused' in updated) {
        state.omit(updated.refused, { why: 'unreadable', version: 'unreadable', stamp: UNSURE });
        continue;
      }
      const [snapshot] = await allEnded([
        updated.tree ?? this.#index.writeTree(this.signal),
        this.#confirm(state, add),
      ]);
      state.stored();
      return { snapshot, state, rules, manifest, indexStamp: await this.#index.stamp(this.signal) };
    }
    throw new FailureError({
      kind: 'no-access',
      cause: `Git could not read many of the files in ${this.place.folder}.`,
      remedy: 'Close the programs that hold them, or list them in a .gitignore.',
    });
  }

  /** Keeps from git the files that cannot be read, and private keys that their names do not give away. */
  async #screen(state: FolderState): Promise<void> {
    const { git, folder } = this.place;
    const files = [...state.toAdd].filter((key) => isFile(state.files.get(key)?.mode ?? 0));
    for (const batch of batches(files, FILES_AT_ONCE)) {
      const starts = await git.host.readStarts(folder, batch, START_BYTES, this.signal);
      const barred = batch.flatMap((key, index) => {
        const start = starts[index] ?? null;
        return start === null || startsLikeKey(start) ? [{ key, isKey: start !== null }] : [];
      });
      const keys = barred.map(({ key }) => key);
      const infos = await git.host.lstat(folder, keys, this.signal);
      for (const [index, { key, isKey }] of barred.entries()) {
        const info = infos[index];
        const version = info ? versionOf(info) : '';
        // Windows lifts a lock on a file without moving its times.
        const stamp = (isKey && state.files.get(key)?.stamp) || UNSURE;
        if (info) state.omit(key, { why: isKey ? 'secret' : 'unreadable', version, stamp });
        else state.dropWithName(key);
      }
    }
  }

  /** A file that changed while git read it is read again next time. One that is not to be covered spoils this take. */
  async #confirm(state: FolderState, added: string[]): Promise<void> {
    const { git, folder, limits } = this.place;
    for (const batch of batches(added, FILES_AT_ONCE)) {
      const infos = await git.host.lstat(folder, batch, this.signal);
      for (const [index, key] of batch.entries()) {
        const [file, info = null] = [state.files.get(key), infos[index]];
        this.bytes += file?.size ?? 0;
        if (!file || file.stamp === stampOf(info)) continue;
        file.stamp = UNSURE;
        state.watched.add(key);
        if (info && (info.size > limits.fileBytes || !(isFile(info.mode) || isLink(info.mode)))) {
          const cause = `${folder} kept changing while its snapshot was taken.`;
          throw new FailureError({ kind: 'store', cause, remedy: 'The next turn tries again.' });
        }
      }
    }
  }
}
