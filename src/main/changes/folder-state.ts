import { childOf, nameOf, parentOf } from './keys';
import { isUnusual, type Manifest, type Omitted } from './manifest';
import { isFile } from './modes';

export interface KnownFile {
  mode: number;
  size: number;
  stamp: string;
}

export interface KnownFolder {
  stamp: string;
  inode: number;
  /** The stamp of its .gitignore, or '' if it has none. */
  rules: string;
  /** As `Host.listNames` gives them. */
  names: Set<string>;
  /** Names whose change came too late for the last snapshot. */
  unsettled: Set<string>;
}

export interface KnownOmission extends Omitted {
  /** Null where only a change of the ignore rules could bring it in, so that it need not be looked at. */
  stamp: string | null;
}

/** What the last snapshot found in a folder. With it, the next looks only at what has changed. */
export class FolderState {
  readonly files = new Map<string, KnownFile>();
  readonly folders = new Map<string, KnownFolder>();
  readonly omitted = new Map<string, KnownOmission>();
  /** Files whose next change git could miss, since it compares times in whole seconds. */
  readonly watched = new Set<string>();
  /** Files that the index does not have yet as they are now. */
  readonly toAdd = new Set<string>();
  readonly toRemove = new Set<string>();
  bytes = 0;
  /** Settled by the first manifest. From then on `#modes` follows the files, so that no manifest looks at them all. */
  #usualMode: number | null = null;
  readonly #modes = new Map<string, number>();

  setFile(key: string, file: KnownFile): void {
    if (!this.files.has(key)) this.drop(key);
    this.bytes += file.size - (this.files.get(key)?.size ?? 0);
    this.files.set(key, file);
    this.#noteMode(key, file.mode);
    this.toAdd.add(key);
  }

  setFolder(key: string, folder: KnownFolder): void {
    if (!this.folders.has(key)) this.drop(key);
    this.folders.set(key, folder);
  }

  omit(key: string, omission: KnownOmission): void {
    this.drop(key);
    this.omitted.set(key, omission);
  }

  has(key: string): boolean {
    return this.files.has(key) || this.folders.has(key) || this.omitted.has(key);
  }

  /** Forgets a path and all below it. */
  drop(key: string): void {
    for (const child of this.#childrenOf(key)) this.drop(child);
    this.folders.delete(key);
    this.omitted.delete(key);
    const file = this.files.get(key);
    if (!file) return;
    this.bytes -= file.size;
    this.files.delete(key);
    this.#modes.delete(key);
    this.watched.delete(key);
    this.toAdd.delete(key);
    this.toRemove.add(key);
  }

  /** For a path that went away after its folder was listed. If it comes back, its name is new. */
  dropWithName(key: string): void {
    this.drop(key);
    const names = this.folders.get(parentOf(key))?.names;
    names?.delete(nameOf(key));
    names?.delete(`${nameOf(key)}/`);
  }

  /** The index has caught up. */
  stored(): void {
    this.toAdd.clear();
    this.toRemove.clear();
  }

  manifest(): Manifest {
    if (this.#usualMode === null) {
      this.#usualMode = this.#commonestMode();
      this.files.forEach(({ mode }, key) => this.#noteMode(key, mode));
    }
    const omitted = new Map([...this.omitted].map(([key, { why, version }]) => [key, { why, version }]));
    const emptyFolders = [...this.folders.keys()].filter((key) => key !== '' && this.#isEmpty(key));
    return { usualMode: this.#usualMode, modes: new Map(this.#modes), omitted, emptyFolders };
  }

  #noteMode(key: string, mode: number): void {
    if (this.#usualMode !== null && isUnusual(mode, this.#usualMode)) this.#modes.set(key, mode);
    else this.#modes.delete(key);
  }

  #isEmpty(folder: string): boolean {
    return !this.#childrenOf(folder).some((key) => this.files.has(key) || this.folders.has(key));
  }

  *#childrenOf(key: string): Generator<string> {
    const folder = this.folders.get(key);
    for (const name of folder?.names ?? []) yield childOf(key, withoutSlash(name));
    for (const name of folder?.unsettled ?? []) yield childOf(key, name);
  }

  /** Departs from 0644 only where that saves much, so that equal states seldom get different manifests. */
  #commonestMode(): number {
    const counts = new Map<number, number>();
    for (const { mode } of this.files.values()) {
      if (isFile(mode) && !(mode & 0o111)) counts.set(mode, (counts.get(mode) ?? 0) + 1);
    }
    const [mode] = [...counts].find(([, count]) => count > 100 && count > this.files.size / 2) ?? [0o100644];
    return mode;
  }
}

export function withoutSlash(name: string): string {
  return name.endsWith('/') ? name.slice(0, -1) : name;
}
