import { z } from 'zod';

/** A frame is two big-endian 32-bit lengths, a JSON header and a body. python/wire.py is the other end. */
const LENGTHS_BYTES = 8;

/** Text that strays into the stream reads as a length of hundreds of megabytes. */
const MAX_FRAME_BYTES = 64 * 1024 * 1024;

export const NO_BYTES = new Uint8Array();

const identity = z.object({ pid: z.number(), started: z.string() });

/** Names one process on the server, even after its id has been used again. */
export type ProcessIdentity = z.infer<typeof identity>;

const id = z.number();

const incoming = z.discriminatedUnion('t', [
  z.object({
    t: z.literal('hello'),
    facts: z.object({ platform: z.string(), home: z.string(), env: z.record(z.string(), z.string()) }),
    process: identity,
    at: z.number(),
  }),
  z.object({ t: z.literal('pong'), sent: z.number(), at: z.number() }),
  z.object({ t: z.literal('started'), id, process: identity, relayed: z.boolean() }),
  z.object({ t: z.literal('out'), id, n: z.number(), stream: z.number(), at: z.number() }),
  z.object({ t: z.literal('ack'), id, n: z.number() }),
  z.object({ t: z.literal('done'), id, n: z.number(), result: z.unknown() }),
  z.object({ t: z.literal('failed'), id, code: z.string(), message: z.string(), path: z.string().nullable() }),
  z.object({ t: z.literal('lost'), id, why: z.enum(['left', 'backlog', 'relay']) }),
]);

export type Incoming = z.infer<typeof incoming>;

export type Outgoing = { t: string } & Record<string, unknown>;

export function encodeFrame(header: Outgoing, body: Uint8Array): Buffer {
  const text = Buffer.from(JSON.stringify(header));
  const lengths = Buffer.alloc(LENGTHS_BYTES);
  lengths.writeUInt32BE(text.length, 0);
  lengths.writeUInt32BE(body.length, 4);
  return Buffer.concat([lengths, text, body]);
}

export class FrameReader {
  #rest = Buffer.alloc(0);

  /** Throws on what is not a frame. */
  *read(chunk: Buffer): Generator<[Incoming, Buffer]> {
    this.#rest = Buffer.concat([this.#rest, chunk]);
    while (this.#rest.length >= LENGTHS_BYTES) {
      const rest = this.#rest;
      const bodyStart = LENGTHS_BYTES + rest.readUInt32BE(0);
      const end = bodyStart + rest.readUInt32BE(4);
      if (end > MAX_FRAME_BYTES) throw new Error('Something else wrote to the stream.');
      if (rest.length < end) return;
      this.#rest = rest.subarray(end);
      yield [
        incoming.parse(JSON.parse(rest.toString('utf8', LENGTHS_BYTES, bodyStart))),
        rest.subarray(bodyStart, end),
      ];
    }
  }
}
