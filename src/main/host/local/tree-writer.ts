import { randomBytes } from 'node:crypto';
import { constants, type Stats } from 'node:fs';
import { chmod, mkdir, open, rename, rm, rmdir, stat, symlink, unlink, writeFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import type { Platform } from '#shared/platform';
import { hasCode } from '../failures';
import { childOf, parentOf } from '../keys';
import { DRAFT_PREFIX, isSameVersion, type Replacement, type Version } from '../tree';
import type { BlobSource } from './blob-source';
import type { FolderTree } from './folder-tree';

const PERMISSIONS = 0o7777;
const OWNER_WRITES = 0o200;

/** Does the work of `Host.replaceFiles`. remote/python/tree_writer.py does the same on a server. */
export class TreeWriter {
  readonly #swept = new Set<string>();
  readonly #changedFolders = new Set<string>();

  constructor(
    private readonly platform: Platform,
    private readonly tree: FolderTree,
    private readonly source: BlobSource,
    /** Folders that stay even while they are empty, and so keep their modes. */
    private readonly needed: Set<string>,
  ) {}

  /** False if the path is not at `from`, and was left alone. */
  async replace({ key, from, to }: Replacement): Promise<boolean> {
    const folder = parentOf(key);
    if (!this.#swept.has(folder) && (await this.#isFolder(folder))) await this.#sweep(folder);
    if (key.endsWith('/')) {
      if (to) await this.#makeFolders(folder);
    } else if (!isSameVersion(from, to)) {
      if (!(await (to ? this.#write(key, from, to) : this.#remove(key, from)))) return false;
    }
    if (!to) await this.#prune(folder);
    return true;
  }

  /** Makes the new names last through a power cut. */
  async sync(): Promise<void> {
    for (const folder of this.platform === 'win32' ? [] : this.#changedFolders) {
      await attempt(async () => {
        const handle = await open(this.tree.path(folder), constants.O_RDONLY | constants.O_DIRECTORY);
        await handle.sync().finally(() => handle.close());
      }, ['ENOENT', 'ENOTDIR', 'ELOOP', 'EACCES', 'EINVAL', 'ENOTSUP']);
    }
  }

  async #remove(key: string, from: Version | null): Promise<boolean> {
    if (!(await this.#isAt(key, from))) return false;
    await this.#inFolder(parentOf(key), () => unlink(this.tree.path(key)));
    return true;
  }

  async #write(key: string, from: Version | null, to: Version): Promise<boolean> {
    const folder = parentOf(key);
    if (!(await (from ? this.#isFolder(folder) : this.#makeFolders(folder)))) return false;
    const old = await this.tree.stat(key);
    if (old?.isDirectory() && (from || !(await this.#removeEmptyFolders(key)))) return false;
    return this.#inFolder(folder, async (folderMode) => {
      const name = `${DRAFT_PREFIX}${folderMode.toString(8)}-${randomBytes(6).toString('hex')}`;
      const draft = this.tree.path(childOf(folder, name));
      try {
        await this.#fill(draft, to, old?.isFile() ? old : null);
        if (!(await this.#isAt(key, from))) return false;
        // Windows renames nothing over a read-only file.
        if (this.platform === 'win32' && old?.isFile()) await chmod(this.tree.path(key), old.mode | OWNER_WRITES);
        await rename(draft, this.tree.path(key));
        return true;
      } finally {
        await rm(draft, { force: true });
      }
    });
  }

  async #fill(draft: Buffer, { blob, mode }: Version, old: Stats | null): Promise<void> {
    if ((mode & constants.S_IFMT) === constants.S_IFLNK) return symlink(await buffer(this.source.read(blob)), draft);
    const file = await open(draft, 'wx', 0o600);
    try {
      await writeFile(file, this.source.read(blob));
      // Only root may give a file away. This comes first, as it clears the set-user-id bit.
      if (old) await attempt(() => file.chown(old.uid, old.gid), ['EPERM', 'EINVAL', 'ENOTSUP']);
      await file.chmod(mode & PERMISSIONS);
      await file.sync();
    } finally {
      await file.close();
    }
  }

  async #isAt(key: string, version: Version | null): Promise<boolean> {
    const { key: reached, info } = await this.tree.descend(key);
    if (reached !== key) return false;
    return isSameVersion(info && (await this.tree.version(key, info)), version);
  }

  async #isFolder(key: string): Promise<boolean> {
    return key === '' || (await this.tree.descend(key)).info?.isDirectory() === true;
  }

  async #makeFolders(key: string): Promise<boolean> {
    if (key === '') return true;
    if (!(await this.#makeFolders(parentOf(key)))) return false;
    const info = await this.tree.stat(key);
    if (!info) await this.#inFolder(parentOf(key), () => mkdir(this.tree.path(key)));
    return info?.isDirectory() ?? true;
  }

  async #prune(folder: string): Promise<void> {
    for (let key = folder; key !== '' && !this.needed.has(key); key = parentOf(key)) {
      const { info } = await this.tree.descend(key);
      if (info?.isDirectory() && !(await this.#removeIfEmpty(key))) return;
    }
  }

  async #removeEmptyFolders(folder: string): Promise<boolean> {
    await this.#sweep(folder);
    for (const name of await this.tree.names(folder)) {
      const key = childOf(folder, name);
      if (!(await this.tree.stat(key))?.isDirectory() || !(await this.#removeEmptyFolders(key))) return false;
    }
    return this.#removeIfEmpty(folder);
  }

  #removeIfEmpty(folder: string): Promise<boolean> {
    const remove = (): Promise<void> => this.#inFolder(parentOf(folder), () => rmdir(this.tree.path(folder)));
    return attempt(remove, ['ENOTEMPTY', 'EEXIST', 'EBUSY', 'EACCES', 'EPERM']);
  }

  /** Removes the drafts of a run that was cut. Their names tell if it had made a read-only folder writable. */
  async #sweep(folder: string): Promise<void> {
    this.#swept.add(folder);
    for (const name of await this.tree.names(folder)) {
      const digits = new RegExp(`^\\${DRAFT_PREFIX}([0-7]+)-[0-9a-f]{12}$`).exec(name)?.[1];
      if (digits === undefined) continue;
      await this.#inFolder(folder, () => rm(this.tree.path(childOf(folder, name)), { force: true }));
      const mode = Number.parseInt(digits, 8);
      if (!(mode & OWNER_WRITES)) await chmod(this.tree.path(folder), mode);
    }
  }

  /** A read-only folder is writable for as long as the work takes. */
  async #inFolder<Value>(folder: string, work: (mode: number) => Promise<Value>): Promise<Value> {
    const path = this.tree.path(folder);
    const mode = (await stat(path)).mode & PERMISSIONS;
    this.#changedFolders.add(folder);
    if (mode & OWNER_WRITES) return work(mode);
    await chmod(path, mode | OWNER_WRITES);
    try {
      return await work(mode);
    } finally {
      await chmod(path, mode);
    }
  }
}

/** False if the work fails with one of these codes. */
async function attempt(work: () => Promise<void>, codes: string[]): Promise<boolean> {
  try {
    await work();
    return true;
  } catch (error) {
    if (hasCode(error, ...codes)) return false;
    throw error;
  }
}
