import type { Host, PathInfo } from '#main/host/host';
import { batches } from './batches';
import { type FolderState, withoutSlash } from './folder-state';
import type { IgnoreCheck } from './ignore-check';
import { childOf, nameOf, parentOf } from './keys';
import type { LateChanges } from './late-changes';
import { type Limits, tooManyBytes, tooManyFiles } from './limits';
import { type Omitted, OWN_NAME } from './manifest';
import { isFile, isFolder, isLink } from './modes';
import { hasSecretName } from './secrets';
import { COARSE_TICK_MS, lastingStampOf, stampOf, UNSURE, versionOf } from './stamps';

/** The limits are checked after each batch, so the walk of a giant tree ends early. */
const PATHS_AT_ONCE = 4000;
const FOLDERS_AT_ONCE = 256;

/** Folders and ignored files cost time too, so there is a limit on all names, as a multiple of that on files. */
const NAMES_PER_FILE = 3;

export interface ScanPlan {
  host: Host;
  folder: string;
  state: FolderState;
  limits: Limits;
  ignores: IgnoreCheck;
  /** The key of our own root, if it lies in the folder. */
  ownRoot: string | null;
  late: LateChanges;
  signal: AbortSignal;
}

export interface Visit {
  key: string;
  /** Its name is new, or is now a folder's where it was a file's, or the reverse. */
  isNew?: boolean;
  /** Its name has left its folder. `lstat` would still find it where only the letter case changed. */
  isGone?: boolean;
  /** The ignore rules above it have changed. */
  hasNewRules?: boolean;
}

interface Found extends Visit {
  info: PathInfo;
}

/**
 * Brings a FolderState up to date, starting from the paths that may have changed. It goes level by level, so that a
 * path is looked at only once the folders above it are known to be covered, and to be folders and not links.
 */
export class FolderScan {
  readonly #levels: Map<string, Visit>[] = [];
  /** What the state had at the start. Until the scan ends, a file that has moved may count twice. */
  readonly #start: { files: number; bytes: number };
  #names = 0;

  constructor(private readonly plan: ScanPlan) {
    this.#start = { files: plan.state.files.size, bytes: plan.state.bytes };
  }

  async visit(visits: Visit[]): Promise<void> {
    for (const visit of visits) this.#add(visit);
    for (let depth = 0; depth < this.#levels.length; depth++) {
      const level = [...(this.#levels[depth]?.values() ?? [])].filter(({ key }) => this.#isReachable(key));
      const folders: Found[] = [];
      for (const batch of batches(level, PATHS_AT_ONCE)) folders.push(...(await this.#look(batch)));
      for (const batch of batches(folders, FOLDERS_AT_ONCE)) await this.#list(batch);
    }
    this.#levels.length = 0;
    this.#checkLimits({ files: 0, bytes: 0 });
  }

  #checkLimits(spare: { files: number; bytes: number }): void {
    const { folder, state, limits } = this.plan;
    if (state.files.size > limits.files + spare.files) throw tooManyFiles(folder, limits);
    if (state.bytes > limits.folderBytes + spare.bytes) throw tooManyBytes(folder, limits);
  }

  #add(visit: Visit): void {
    const level = (this.#levels[visit.key === '' ? 0 : visit.key.split('/').length] ??= new Map());
    level.set(visit.key, { ...level.get(visit.key), ...visit });
  }

  #isReachable(key: string): boolean {
    return key === '' || (this.plan.state.folders.has(parentOf(key)) && !this.plan.late.isHeld(key));
  }

  /** Settles all but the folders that have to be listed, and gives those. */
  async #look(visits: Visit[]): Promise<Found[]> {
    const { state, ignores, late } = this.plan;
    const unjudged = visits.filter(
      ({ key, isGone, isNew, hasNewRules }) => key !== '' && !isGone && (isNew || hasNewRules),
    );
    const [infos, answers] = await Promise.all([
      this.#lstat(visits.map(({ key }) => key)),
      ignores.areIgnored(unjudged.map(({ key }) => key)),
    ]);
    const ignored = new Set(unjudged.filter((_visit, index) => answers[index]));
    const folders: Found[] = [];
    for (const [index, visit] of visits.entries()) {
      const info = visit.isGone ? null : (infos[index] ?? null);
      if (info ? late.changedLate(visit.key, info) : late.wentLate(visit.key, !visit.isGone)) late.hold(visit.key);
      else if (!info) state.dropWithName(visit.key);
      else if (!this.#settle({ ...visit, info }, ignored.has(visit))) folders.push({ ...visit, info });
    }
    this.#checkLimits(this.#start);
    return folders;
  }

  async #lstat(keys: string[]): Promise<(PathInfo | null)[]> {
    const { host, folder, late, signal } = this.plan;
    const infos = await host.lstat(folder, keys, signal);
    late.note(keys, infos);
    return infos;
  }

  /** False for a folder that is to be listed. */
  #settle({ key, info, isNew, hasNewRules }: Found, isIgnoredNow: boolean): boolean {
    const { state, limits, ownRoot } = this.plan;
    const name = nameOf(key);
    const wasIgnored = !isNew && !hasNewRules && state.omitted.get(key)?.stamp === null;
    // Git refuses these two as entries of an index.
    const isRefused = /^\.git$/i.test(name) || (isLink(info.mode) && /^\.gitmodules$/i.test(name));
    if (hasSecretName(name, isFolder(info.mode))) this.#omit(key, 'secret', info);
    else if (isIgnoredNow || wasIgnored || key === ownRoot) state.omit(key, { why: 'ignored', stamp: null });
    else if (isRefused) state.omit(key, { why: 'ignored', stamp: lastingStampOf(info) });
    else if (isFolder(info.mode)) return false;
    else if (!isFile(info.mode) && !isLink(info.mode))
      state.omit(key, { why: 'unreadable', stamp: lastingStampOf(info) });
    else if (info.size > limits.fileBytes) this.#omit(key, 'too-large', info);
    else {
      const stamp = lastingStampOf(info);
      if (state.files.get(key)?.stamp !== stampOf(info))
        state.setFile(key, { mode: info.mode, size: info.size, stamp });
      if (info.ageMs < COARSE_TICK_MS) state.watched.add(key);
      else state.watched.delete(key);
    }
    return true;
  }

  #omit(key: string, why: Omitted['why'], info: PathInfo): void {
    this.plan.state.omit(key, { why, version: versionOf(info), stamp: lastingStampOf(info) });
  }

  async #list(folders: Found[]): Promise<void> {
    const { host, folder, state, limits, late, signal } = this.plan;
    const most = limits.files * NAMES_PER_FILE;
    const keys = folders.map(({ key }) => key);
    const [lists, rules] = await Promise.all([
      host.listNames(folder, keys, most + 1, signal),
      this.#lstat(keys.map((key) => childOf(key, '.gitignore'))),
    ]);
    for (const [index, found] of folders.entries()) {
      const names = lists[index] ?? null;
      const why = whyLeftOut(found.key, names);
      const isCrossing = why ? state.folders.has(found.key) : state.omitted.has(found.key);
      if (isCrossing && late.has(found.key) && found.key !== '') late.hold(found.key);
      else if (why === 'ignored') state.omit(found.key, { why, stamp: lastingStampOf(found.info) });
      else if (why) this.#omit(found.key, why, found.info);
      else if (names) {
        this.#names += names.length;
        if (this.#names > most) throw tooManyFiles(folder, limits);
        this.#enter(found, names, rules[index] ?? null);
      }
    }
  }

  #enter({ key, info, ...visit }: Found, listed: string[], ruleFile: PathInfo | null): void {
    const { state, late } = this.plan;
    const known = state.folders.get(key);
    const names = new Set(listed.filter((name) => !OWN_NAME.test(name) && withoutSlash(name) !== '.git'));
    const areRulesLate = known && late.has(ruleFile ? childOf(key, '.gitignore') : key);
    const hasNewRules = visit.hasNewRules || (!areRulesLate && known?.rules !== stampOf(ruleFile));
    const rules = areRulesLate && known.rules !== stampOf(ruleFile) ? UNSURE : lastingStampOf(ruleFile);
    const isReplaced = known?.inode !== info.inode;

    for (const name of names) {
      const isNew = isReplaced || !known?.names.has(name);
      if (isNew || hasNewRules) this.#add({ key: childOf(key, withoutSlash(name)), isNew, hasNewRules });
    }
    const lost = [...(known?.names ?? [])].filter((name) => !names.has(name)).map(withoutSlash);
    for (const name of [...lost, ...(known?.unsettled ?? [])]) {
      const isGone = !names.has(name) && !names.has(`${name}/`);
      this.#add({ key: childOf(key, name), isGone, isNew: true, hasNewRules: true });
    }
    state.setFolder(key, { stamp: lastingStampOf(info), inode: info.inode, rules, names, unsettled: new Set() });
  }
}

function whyLeftOut(key: string, names: string[] | null): Omitted['why'] | null {
  if (!names) return 'unreadable';
  if (key === '') return null;
  if (names.includes('.git/') || names.includes('.git')) return 'nested';
  // A Python environment, whatever its folder is called.
  return names.includes('pyvenv.cfg') ? 'ignored' : null;
}
