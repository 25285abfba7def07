import type { HostProcess } from '../host';

const NEWLINE = 0x0a;

const UNREADABLE = 'its saved contents could not be read';

/** Reads blobs, one at a time, from the `source` of `Host.replaceFiles`. */
export class BlobSource {
  readonly #chunks: AsyncIterator<Buffer>;
  #rest: Buffer = Buffer.alloc(0);

  constructor(private readonly program: HostProcess) {
    this.#chunks = program.stdout.iterator({ destroyOnReturn: false });
    program.stderr.resume();
  }

  async *read(blob: string): AsyncGenerator<Buffer> {
    this.program.stdin.write(`${blob}\n`);
    const header = await this.#line();
    if (!/^\d+$/.test(header)) throw new Error(UNREADABLE);
    for (let left = Number(header); left > 0;) {
      const part = await this.#take(left);
      left -= part.length;
      yield part;
    }
    await this.#line();
  }

  async close(): Promise<void> {
    await this.#chunks.return?.();
    // After a failed write, the rest of a blob is still on its way.
    this.program.stdout.resume();
    await this.program.end();
  }

  async #line(): Promise<string> {
    let line = '';
    for (let byte = await this.#take(1); byte[0] !== NEWLINE; byte = await this.#take(1)) line += byte.toString();
    return line;
  }

  async #take(maxBytes: number): Promise<Buffer> {
    if (this.#rest.length === 0) {
      const next = await this.#chunks.next();
      if (next.done) throw new Error(UNREADABLE);
      this.#rest = next.value;
    }
    const part = this.#rest.subarray(0, maxBytes);
    this.#rest = this.#rest.subarray(part.length);
    return part;
  }
}
