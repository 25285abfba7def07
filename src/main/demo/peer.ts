import { createInterface } from 'node:readline';
import { z } from 'zod';

const incoming = z.object({
  id: z.union([z.number(), z.string()]).optional(),
  method: z.string().optional(),
  params: z.unknown().optional(),
  result: z.unknown().optional(),
});

export type Handler = (method: string, params: unknown) => Promise<unknown>;

export class UnknownMethod extends Error {}

/** An error that goes over the wire just as it is given. */
export class WireError extends Error {
  readonly wire: object;

  constructor(wire: { code: number; message: string; data?: object }) {
    super(wire.message);
    this.wire = wire;
  }
}

/** The agent's end of JSON-RPC on standard input and output. Like Hermes, it gives an error's reason in `details`. */
export class Peer {
  write = (line: string): void => void process.stdout.write(line);
  readonly #asked = new Map<unknown, (result: unknown) => void>();
  #nextId = 0;

  serve(handle: Handler, input: NodeJS.ReadableStream = process.stdin): void {
    createInterface({ input }).on('line', (line) => {
      const { id, method, params, result } = incoming.parse(JSON.parse(line));
      if (method === undefined) return this.#asked.get(id)?.(result);
      handle(method, params).then(
        (answer) => id !== undefined && this.#send({ id, result: answer }),
        (error: unknown) => id !== undefined && this.#send({ id, error: wireError(error) }),
      );
    });
  }

  notify(method: string, params: object): void {
    this.#send({ method, params });
  }

  request(method: string, params: object): Promise<unknown> {
    const id = this.#nextId++;
    return new Promise((resolve) => {
      this.#asked.set(id, resolve);
      this.#send({ id, method, params });
    });
  }

  #send(message: object): void {
    this.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  }
}

function wireError(error: unknown): object {
  if (error instanceof WireError) return error.wire;
  if (error instanceof UnknownMethod) return { code: -32601, message: 'Method not found' };
  return { code: -32603, message: 'Internal error', data: { details: error instanceof Error ? error.message : '' } };
}
