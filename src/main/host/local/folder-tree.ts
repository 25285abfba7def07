import { createHash } from 'node:crypto';
import { type Stats, createReadStream } from 'node:fs';
import { lstat, readdir, readlink } from 'node:fs/promises';
import { hasCode } from '../failures';
import { childOf, nameOf, parentOf, pathOf } from '../keys';
import { DRAFT_PREFIX, type Occupant } from '../tree';

/** On macOS a link has permission bits of its own, which mean nothing and which no snapshot holds. */
const LINK_MODE = 0o120777;

/** Looks at the files below one folder by their keys, and follows no link. The folder's own key is empty. */
export class FolderTree {
  readonly #listings = new Map<string, Set<string>>();

  constructor(private readonly folder: string) {}

  path(key: string): Buffer {
    return Buffer.concat([Buffer.from(`${this.folder}/`), Buffer.from(key, 'latin1')]);
  }

  async stat(key: string): Promise<Stats | null> {
    try {
      return await lstat(this.path(key));
    } catch (error) {
      if (hasCode(error, 'ENOENT', 'ENOTDIR')) return null;
      throw error;
    }
  }

  names(key: string): Promise<string[]> {
    return readdir(this.path(key), 'latin1');
  }

  /** Goes down to the key for as long as there are folders, and gives where that ends and what is there. */
  async descend(key: string): Promise<{ key: string; info: Stats | null }> {
    let reached = '';
    let info: Stats | null = null;
    for (const name of key.split('/')) {
      reached = childOf(reached, name);
      info = await this.stat(reached);
      if (!info?.isDirectory()) break;
    }
    return { key: reached, info };
  }

  /** See `Host.examine`. */
  async occupant(key: string, asked: Set<string>): Promise<Occupant | null> {
    const { key: reached, info } = await this.descend(key);
    if (!info) return null;
    const spelt = await this.#spelling(reached);
    if (info.isDirectory()) return this.#firstOther(spelt, asked);
    return { key: spelt, ...(reached === key ? await this.version(key, info) : { mode: info.mode, blob: null }) };
  }

  async version(key: string, info: Stats): Promise<Omit<Occupant, 'key'>> {
    return { mode: info.isSymbolicLink() ? LINK_MODE : info.mode, blob: await this.#blob(key, info) };
  }

  /** Null for what is no file or link, or may not be read. */
  async #blob(key: string, info: Stats): Promise<string | null> {
    const hash = createHash('sha1');
    if (info.isSymbolicLink()) {
      const target = await readlink(this.path(key), 'buffer');
      return hash.update(`blob ${target.length}\0`).update(target).digest('hex');
    }
    if (!info.isFile()) return null;
    hash.update(`blob ${info.size}\0`);
    try {
      for await (const chunk of createReadStream(this.path(key))) hash.update(chunk);
    } catch (error) {
      if (hasCode(error, 'EACCES', 'ENOENT')) return null;
      throw error;
    }
    return hash.digest('hex');
  }

  async #firstOther(folder: string, asked: Set<string>): Promise<Occupant | null> {
    for (const name of (await this.names(folder)).toSorted()) {
      const key = childOf(folder, name);
      const info = await this.stat(key);
      if (info?.isDirectory()) {
        const other = await this.#firstOther(key, asked);
        if (other) return other;
      } else if (info && !asked.has(key) && !name.startsWith(DRAFT_PREFIX)) {
        return { key, mode: info.mode, blob: null };
      }
    }
    return null;
  }

  /** A disk that ignores letter case finds a file by names that its folder does not list. */
  async #spelling(key: string): Promise<string> {
    if (key === '') return key;
    const folder = await this.#spelling(parentOf(key));
    const names = this.#listings.get(folder) ?? new Set(await this.names(folder));
    this.#listings.set(folder, names);
    const name = nameOf(key);
    if (names.has(name)) return childOf(folder, name);
    return childOf(folder, [...names].find((listed) => folded(listed) === folded(name)) ?? name);
  }
}

function folded(name: string): string {
  return pathOf(name).normalize().toUpperCase();
}
