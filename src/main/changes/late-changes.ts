import type { PathInfo } from '#main/host/host';
import type { FolderState } from './folder-state';
import { lineageOf, nameOf, parentOf } from './keys';
import { isFolder } from './modes';
import { COARSE_TICK_MS, UNSURE } from './stamps';

/** Tells which changes came after a moment, and holds their paths as the last snapshot had them. */
export class LateChanges {
  readonly #late = new Set<string>();
  readonly #held = new Set<string>();

  /** `asOf` is a `performance.now()`. Without one, nothing is late. */
  constructor(
    private readonly state: FolderState,
    private readonly asOf: number | undefined,
  ) {}

  /** Call this as soon as the host has answered. Ages are compared, since the host's clock is not ours. */
  note(keys: string[], infos: (PathInfo | null)[]): void {
    if (this.asOf === undefined) return;
    const sinceMs = performance.now() - this.asOf;
    for (const [index, key] of keys.entries()) {
      const ageMs = infos[index]?.ageMs ?? Infinity;
      // A time well in the future comes from a file server's own clock, and tells nothing.
      if (ageMs < sinceMs && ageMs > -COARSE_TICK_MS) this.#late.add(key);
    }
  }

  has(key: string): boolean {
    return this.#late.has(key);
  }

  /** A path that its folder still listed a moment ago went during this take. */
  wentLate(key: string, wasListed: boolean): boolean {
    return key !== '' && (wasListed ? this.asOf !== undefined : this.#late.has(parentOf(key)));
  }

  /** A path comes, or is replaced, only with a change to its folder. */
  changedLate(key: string, info: PathInfo): boolean {
    if (key === '' || !this.#late.has(key)) return false;
    const isInLateFolder = this.#late.has(parentOf(key));
    const known = this.state.folders.get(key);
    if (known) return isInLateFolder && (known.inode !== info.inode || !isFolder(info.mode));
    return this.state.has(key) || isInLateFolder;
  }

  /** Leaves a path and all below it as they were, and sees to it that the next scan comes back to them. */
  hold(key: string): void {
    this.#held.add(key);
    const parent = this.state.folders.get(parentOf(key));
    if (!parent) return;
    parent.stamp = UNSURE;
    parent.unsettled.add(nameOf(key));
  }

  isHeld(key: string): boolean {
    return this.#held.size > 0 && lineageOf(key).some((above) => this.#held.has(above));
  }
}
