// A viewer's connection to the daemon. It carries ACP itself, where Hermes has a protocol of its own.
import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, mkdirSync, openSync, readFileSync } from 'node:fs';
import { connect, type Socket } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { PassThrough } from 'node:stream';
import { setImmediate as tick, setTimeout as sleep } from 'node:timers/promises';
import { type Peer, WireError } from '../../../src/main/demo/peer.ts';
import { home } from '../faults.ts';

/** A socket's path has room for about 100 bytes. */
export const SOCKET =
  Buffer.byteLength(home) < 88
    ? join(home, 'gateway.sock')
    : `/tmp/stand-in-${createHash('sha256').update(home).digest('hex').slice(0, 16)}.sock`;

/** The daemon's word to a viewer that a fault wants it to exit. */
export const EXIT = '_stand_in/exit';

const LOG = join(home, 'logs/gateway-stdio.log');

const DISCONNECTED =
  'Gateway disconnected; turn outcome is unknown. Resume the session to check whether it completed or was ' +
  'interrupted; do not resend the work.';

/** What a socket receives. It never ends or fails, so that a line which a kill cut short is never read. */
export function inputOf(socket: Socket) {
  socket.on('error', () => socket.destroy());
  return socket.pipe(new PassThrough(), { end: false });
}

function startDaemon() {
  mkdirSync(join(home, 'logs'), { recursive: true });
  const log = openSync(LOG, 'a');
  const child = spawn(process.execPath, [process.argv[1]!, 'gateway', 'run', '--quiet', '--idle-exit'], {
    cwd: home,
    detached: true,
    env: { ...process.env, HERMES_GATEWAY_DETACHED: '1', HERMES_INTERACTIVE: undefined },
    stdio: ['ignore', log, log],
  });
  closeSync(log);
  child.unref();
  return child;
}

/** A daemon that finds the lock taken exits with 0. Its holder may be dying, so another is then started. */
async function reachDaemon() {
  for (let child; ; await sleep(20)) {
    const socket = connect(SOCKET);
    if ((await Promise.allSettled([once(socket, 'connect')]))[0].status === 'fulfilled') return socket;
    if (child?.exitCode || child?.signalCode) {
      const tail = readFileSync(LOG, 'utf8').trim().split('\n').slice(-15).join('\n  ');
      const exit = `the gateway exited with status ${child.exitCode ?? child.signalCode} before it could serve`;
      throw new Error(`Gateway could not start: ${exit}:\n  ${tail}\nFull log: tail -n 200 '${LOG}'`);
    }
    if (!child || child.exitCode === 0) child = startDaemon();
  }
}

/** Passes calls to the daemon, and the daemon's updates and requests to the client. */
export class Link {
  readonly #socket: Socket;
  readonly #pending = new Map<number, PromiseWithResolvers<object>>();
  #nextId = 0;

  static async open(client: Peer) {
    return new Link(await reachDaemon(), client);
  }

  constructor(socket: Socket, client: Peer) {
    this.#socket = socket;
    void this.#read(client);
    socket.on('close', () => this.#pending.forEach(({ reject }) => reject(new Error(DISCONNECTED))));
  }

  get isLost() {
    return this.#socket.destroyed;
  }

  call(method: string, params: unknown) {
    if (this.isLost) return Promise.reject(new Error(DISCONNECTED));
    const id = this.#nextId++;
    const answer = Promise.withResolvers<object>();
    this.#pending.set(id, answer);
    this.#send({ id, method, params });
    return answer.promise.finally(() => this.#pending.delete(id));
  }

  async #read(client: Peer) {
    for await (const line of createInterface({ input: inputOf(this.#socket) })) {
      const { id, method, params, result, error } = JSON.parse(line);
      if (method === EXIT) process.exit(params.code);
      if (method && id === undefined) client.notify(method, params);
      else if (method) void client.request(method, params).then((answer) => this.#send({ id, result: answer }));
      else {
        if (error) this.#pending.get(id)?.reject(new WireError(error));
        else this.#pending.get(id)?.resolve(result);
        // The answer must be out before the update that follows it.
        await tick();
      }
    }
  }

  #send(message: object) {
    this.#socket.write(`${JSON.stringify(message)}\n`);
  }
}
