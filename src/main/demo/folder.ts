import { appendFileSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, resolve, sep } from 'node:path';

/**
 * A chat's real folder. The demo runs in folders of the user's, so no file is touched unless it lies under the one
 * that a test names in `STAND_IN_WRITES_IN`.
 */
export class Folder {
  readonly #path: string;

  constructor(path: string) {
    this.#path = path;
  }

  read(name: string): string | undefined {
    const file = this.#allowed(name);
    return file && existsSync(file) ? readFileSync(file, 'utf8') : undefined;
  }

  write(name: string, content: string): void {
    const file = this.#allowed(name);
    if (!file) return;
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content);
  }

  append(name: string, content: string): void {
    const file = this.#allowed(name);
    if (file) appendFileSync(file, content);
  }

  move(name: string, newName: string): void {
    const [from, to] = [this.#allowed(name), this.#allowed(newName)];
    if (from && to && existsSync(from)) renameSync(from, to);
  }

  remove(name: string): void {
    const file = this.#allowed(name);
    if (file) rmSync(file, { force: true });
  }

  #allowed(name: string): string | null {
    const [root, file] = [process.env.STAND_IN_WRITES_IN, resolve(this.#path, name)];
    return root && file.startsWith(root + sep) ? file : null;
  }
}
