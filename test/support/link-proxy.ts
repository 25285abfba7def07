import { once } from 'node:events';
import { connect, createServer, type Server, type Socket } from 'node:net';

export interface LinkProxy {
  port: number;
  /** Holds all later traffic this long in each direction. */
  delay(ms: number): void;
  /** Passes nothing on, not even a close, as under a closed lid. New connections hang too. */
  stall(): void;
  /** Ends a stall, and delivers what waited. */
  recover(): void;
  /** Ends a stall for new connections only. The old ones stay open and silent, as after a change of network. */
  abandon(): void;
  /** Closes every connection and drops what was on its way. */
  cut(): void;
  /** How many bytes have come so far, in both directions. */
  bytes(): number;
  stop(): Promise<void>;
}

/** A TCP proxy on loopback, in front of a port on loopback. */
export async function startProxy(port: number): Promise<LinkProxy> {
  const sockets = new Set<Socket>();
  const flushes = new Set<() => void>();
  let delayMs = 0;
  let stalled = false;
  let bytes = 0;

  function pass(from: Socket, to: Socket): void {
    const queue: { due: number; chunk: Buffer | null }[] = [];
    let timer: NodeJS.Timeout | undefined;
    const flush = (): void => {
      clearTimeout(timer);
      if (stalled || !flushes.has(flush)) return;
      for (let next = queue[0]; next; next = queue[0]) {
        if (next.due > Date.now()) {
          timer = setTimeout(flush, next.due - Date.now());
          return;
        }
        queue.shift();
        if (next.chunk) {
          to.write(next.chunk);
        } else {
          to.end();
          flushes.delete(flush);
        }
      }
    };
    const enqueue = (chunk: Buffer | null): void => {
      bytes += chunk?.length ?? 0;
      queue.push({ due: Date.now() + delayMs, chunk });
      flush();
    };
    sockets.add(from);
    flushes.add(flush);
    from.on('data', enqueue).on('error', () => from.destroy());
    from.on('close', () => {
      sockets.delete(from);
      enqueue(null);
    });
  }

  const server = createServer({ noDelay: true }, (client) => {
    const upstream = connect({ port, host: '127.0.0.1', noDelay: true });
    pass(client, upstream);
    pass(upstream, client);
  });
  const cut = (): void => {
    flushes.clear();
    for (const socket of sockets) socket.destroy();
  };
  return {
    port: await listen(server),
    delay: (ms) => void (delayMs = ms),
    stall: () => void (stalled = true),
    recover() {
      stalled = false;
      for (const flush of flushes) flush();
    },
    abandon() {
      flushes.clear();
      stalled = false;
    },
    cut,
    bytes: () => bytes,
    async stop() {
      cut();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}

/** Listens on a free port of loopback, and gives it. */
export async function listen(server: Server): Promise<number> {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const address = server.address();
  if (address === null || typeof address === 'string') throw new Error('The server has no port.');
  return address.port;
}
