import { Readable } from 'node:stream';

/** Below this, a delay is the link's ordinary one or the error between two clocks. */
const LIVE_MS = 1000;

/** One output stream of a program on the server, which knows when the server got each part. */
export class JobOutput {
  readonly stream: Readable;
  full = false;
  #pushed = 0;
  readonly #parts: { end: number; at: number }[] = [];

  constructor(onRoom: () => void) {
    const makeRoom = (): void => {
      this.full = false;
      onRoom();
    };
    this.stream = new Readable({ read: makeRoom }).on('close', makeRoom);
  }

  push(bytes: Buffer, at: number): void {
    if (this.stream.destroyed) return;
    this.#forgetRead();
    this.#pushed += bytes.length;
    this.#parts.push({ end: this.#pushed, at });
    this.full = !this.stream.push(bytes);
  }

  delayMs(): number {
    this.#forgetRead();
    const delay = Date.now() - (this.#parts[0]?.at ?? Infinity);
    return delay < LIVE_MS ? 0 : Math.round(delay);
  }

  /** Keeps the part that holds the last byte read. */
  #forgetRead(): void {
    const read = this.#pushed - this.stream.readableLength;
    while ((this.#parts[0]?.end ?? Infinity) < read) this.#parts.shift();
  }
}
