import type { Host, PathInfo } from '#main/host/host';
import { type FolderState, withoutSlash } from './folder-state';
import type { IgnoreCheck } from './ignore-check';
import { childOf, lineageOf, nameOf, parentOf } from './keys';
import { type Limits, tooManyBytes, tooManyFiles } from './limits';
import { type Omitted, OWN_NAME } from './manifest';
import { isFile, isFolder, isLink } from './modes';
import { hasSecretName } from './secrets';
import { COARSE_TICK_MS, lastingStampOf, stampOf, UNSURE } from './stamps';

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
  /** A `performance.now()`. What changed after it stays as `state` has it. */
  asOf: number | undefined;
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
  /** Paths that changed after `asOf`. */
  readonly #late = new Set<string>();
  /** Paths that stay as they were, with all below them. */
  readonly #held = new Set<string>();
  #names = 0;

  constructor(private readonly plan: ScanPlan) {}

  async visit(visits: Visit[]): Promise<void> {
    for (const visit of visits) this.#add(visit);
    for (let depth = 0; depth < this.#levels.length; depth++) {
      const level = [...(this.#levels[depth]?.values() ?? [])].filter(({ key }) => this.#isReachable(key));
      const folders: Found[] = [];
      for (const batch of batches(level, PATHS_AT_ONCE)) folders.push(...(await this.#look(batch)));
      for (const batch of batches(folders, FOLDERS_AT_ONCE)) await this.#list(batch);
    }
    this.#levels.length = 0;
  }

  /** Whether a change to this path came too late for the snapshot. */
  isHeld(key: string): boolean {
    return this.#held.size > 0 && lineageOf(key).some((above) => this.#held.has(above));
  }

  #add(visit: Visit): void {
    const level = (this.#levels[visit.key === '' ? 0 : visit.key.split('/').length] ??= new Map());
    level.set(visit.key, { ...level.get(visit.key), ...visit });
  }

  #isReachable(key: string): boolean {
    return key === '' || (this.plan.state.folders.has(parentOf(key)) && !this.isHeld(key));
  }

  /** Settles all but the folders that have to be listed, and gives those. */
  async #look(visits: Visit[]): Promise<Found[]> {
    const { folder, state, ignores, limits } = this.plan;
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
      if (this.#isTooLate(visit, info)) this.#hold(visit.key);
      else if (!info) state.dropWithName(visit.key);
      else if (!this.#settle({ ...visit, info }, ignored.has(visit))) folders.push({ ...visit, info });
    }
    if (state.files.size > limits.files) throw tooManyFiles(folder, limits);
    if (state.bytes > limits.folderBytes) throw tooManyBytes(folder, limits);
    return folders;
  }

  async #lstat(keys: string[]): Promise<(PathInfo | null)[]> {
    const { host, folder, asOf, signal } = this.plan;
    const infos = await host.lstat(folder, keys, signal);
    if (asOf === undefined) return infos;
    const sinceMs = performance.now() - asOf;
    for (const [index, key] of keys.entries()) {
      const ageMs = infos[index]?.ageMs ?? Infinity;
      // A time well in the future comes from a file server's own clock, and tells nothing.
      if (ageMs < sinceMs && ageMs > -COARSE_TICK_MS) this.#late.add(key);
    }
    return infos;
  }

  /** A path comes, goes or is replaced only with a change to its folder. */
  #isTooLate({ key }: Visit, info: PathInfo | null): boolean {
    const { state } = this.plan;
    const isInLateFolder = key !== '' && this.#late.has(parentOf(key));
    if (!info) return isInLateFolder;
    if (!this.#late.has(key)) return false;
    const known = state.folders.get(key);
    if (known) return isInLateFolder && (known.inode !== info.inode || !isFolder(info.mode));
    return state.has(key) || isInLateFolder;
  }

  /** Leaves a path as it was, and sees to it that the next scan comes back to it. */
  #hold(key: string): void {
    const { state } = this.plan;
    this.#held.add(key);
    const known = state.folders.get(key) ?? state.omitted.get(key);
    if (known?.stamp) known.stamp = UNSURE;
    if (state.files.has(key)) state.watched.add(key);
    const parent = state.folders.get(parentOf(key));
    if (!parent) return;
    parent.stamp = UNSURE;
    parent.unsettled.add(nameOf(key));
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
    const version = isFolder(info.mode) ? why : `${info.size} ${info.changedMs}`;
    this.plan.state.omit(key, { why, version, stamp: lastingStampOf(info) });
  }

  async #list(folders: Found[]): Promise<void> {
    const { host, folder, state, limits, signal } = this.plan;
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
      if (isCrossing && this.#late.has(found.key) && found.key !== '') this.#hold(found.key);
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
    const { state } = this.plan;
    const known = state.folders.get(key);
    const names = new Set(listed.filter((name) => !OWN_NAME.test(name) && withoutSlash(name) !== '.git'));
    const areRulesLate = known && this.#late.has(ruleFile ? childOf(key, '.gitignore') : key);
    const hasNewRules = visit.hasNewRules || (!areRulesLate && known?.rules !== stampOf(ruleFile));
    const rules = areRulesLate && known.rules !== stampOf(ruleFile) ? UNSURE : lastingStampOf(ruleFile);
    const isReplaced = known?.inode !== info.inode;

    const earlier = new Set([...(known?.names ?? [])].filter((name) => !names.has(name)).map(withoutSlash));
    for (const name of new Set([...earlier, ...(known?.unsettled ?? [])])) {
      const isThere = names.has(name) || names.has(`${name}/`);
      this.#add({ key: childOf(key, name), isGone: !isThere, isNew: isThere });
    }
    for (const name of names) {
      const isNew = isReplaced || !known?.names.has(name);
      if (isNew || hasNewRules) this.#add({ key: childOf(key, withoutSlash(name)), isNew, hasNewRules });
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

export function batches<Item>(items: Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_none, index) =>
    items.slice(index * size, (index + 1) * size),
  );
}
