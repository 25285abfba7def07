import { NO_BYTES, type Outgoing } from './frames';

export type Send = (header: Outgoing, body?: Uint8Array) => void;

const CHUNK_BYTES = 32 * 1024;

/** What one stream may have in flight, and so the most that it can put ahead of another. */
const WINDOW_BYTES = 256 * 1024;

/** Numbers records and keeps each until it is acknowledged, so that a new link can take up where one broke. */
export class Outbox {
  #records: { header: Outgoing; body: Uint8Array }[] = [];
  #acknowledged = 0;
  #sent = 0;
  #bytesInFlight = 0;
  #send: Send | null = null;

  put(header: Outgoing, body: Uint8Array = NO_BYTES): void {
    this.#records.push({ header: { ...header, n: this.#acknowledged + this.#records.length }, body });
    this.#pump();
  }

  putBytes(bytes: Uint8Array): void {
    for (let start = 0; start < bytes.length; start += CHUNK_BYTES) {
      // A copy, since the writer may use its buffer again.
      this.put({ t: 'in' }, Buffer.from(bytes.subarray(start, start + CHUNK_BYTES)));
    }
  }

  acknowledge(count: number): void {
    const done = this.#records.splice(0, count - this.#acknowledged);
    for (const { body } of done.slice(0, this.#sent)) this.#bytesInFlight -= body.length;
    this.#acknowledged += done.length;
    this.#sent = Math.max(0, this.#sent - done.length);
    this.#pump();
  }

  /** Sends again all that is not acknowledged. The other end drops what it has had. */
  attach(send: Send | null): void {
    this.#send = send;
    this.#sent = 0;
    this.#bytesInFlight = 0;
    this.#pump();
  }

  #pump(): void {
    while (this.#send && this.#bytesInFlight < WINDOW_BYTES) {
      const record = this.#records[this.#sent];
      if (!record) return;
      this.#sent += 1;
      this.#bytesInFlight += record.body.length;
      this.#send(record.header, record.body);
    }
  }
}
