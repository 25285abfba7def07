import type { PathInfo } from '#main/host/host';
import { isFolder } from './modes';

/** A stamp that matches nothing, so that its path is looked at again. */
export const UNSURE = '?';

/** File times move in ticks, and a second change within one tick leaves them as they were. */
const FINE_TICK_MS = 20;
export const COARSE_TICK_MS = 2000;

export function stampOf(info: PathInfo | null): string {
  return info ? `${info.mode} ${info.size} ${info.inode} ${info.modifiedMs} ${info.changedMs}` : '';
}

/** The stamp to remember: it equals a later `stampOf` only if the path has not changed. */
export function lastingStampOf(info: PathInfo | null): string {
  if (!info) return '';
  const isCoarse = info.changedMs % 10 === 0;
  // FAT and exFAT, which have coarse times, need not move a folder's when its entries change.
  if (isCoarse && isFolder(info.mode)) return UNSURE;
  return info.ageMs < (isCoarse ? COARSE_TICK_MS : FINE_TICK_MS) ? UNSURE : stampOf(info);
}

/** For a path that is left out. It differs when a file does, and what happens in a folder is not followed. */
export function versionOf(info: PathInfo): string {
  return isFolder(info.mode) ? 'folder' : `${info.size} ${info.changedMs}`;
}

/** NaN for a folder's version. */
export function sizeIn(version: string): number {
  return parseInt(version);
}
