import { type FailureError, messageOf } from '#shared/failure';
import type { HostFacts } from '../host';
import { startHelper } from './bootstrap';
import { type Connection, type Shell, tailOf } from './connection';
import { encodeFrame, FrameReader, type Incoming, NO_BYTES, type Outgoing } from './frames';
import type { Leftovers } from './leftovers';
import { linkFailure } from './link-failures';
import type { Send } from './outbox';
import { openPrefix } from './prefix';

export type CallFrame = Extract<Incoming, { id: number }>;

export interface CallListener {
  onFrame(header: CallFrame, body: Buffer): void;
  onBroken(failure: FailureError): void;
}

export interface Call {
  send: Send;
  /** Stops listening. */
  forget(): void;
}

type Hello = Extract<Incoming, { t: 'hello' }>;

/** Connects, and starts a helper that first ends what earlier links left behind. */
export async function openLink(connection: Connection, leftovers: Leftovers, spared: string | null): Promise<Link> {
  const { route } = connection.options;
  const shell =
    route.type === 'prefix'
      ? await openPrefix(route.argv, connection)
      : await (await import('./ssh/connect')).openSsh(route, connection);
  const words = tailOf(shell.stderr);
  shell.stdin.on('error', () => shell.stdin.destroy());
  if (route.type === 'ssh') {
    shell.stdout.once('close', () => connection.fail(linkFailure('The server closed the connection.', words())));
  }

  const handed = leftovers.list();
  await startHelper(shell, { silenceMs: connection.limits.silenceMs, leftovers: handed, spared }, connection);
  const link = new Link(shell, connection);
  const { process } = await connection.wait(link.hello);
  connection.stopClock();
  if (route.type === 'prefix') {
    for (const stage of ['reach', 'host-key', 'login'] as const) connection.options.onStagePassed?.(stage);
  }
  leftovers.clear(handed);
  // After a stall the server may not know for a minute that this link is dead.
  leftovers.processes.add(process);
  return link;
}

/** The conversation with one helper: any number of calls at once over one pair of pipes. */
export class Link {
  readonly #hello = Promise.withResolvers<Hello>();
  readonly hello = this.#hello.promise;
  readonly #calls = new Map<number, CallListener>();
  readonly #reader = new FrameReader();
  #lastCall = 0;
  #pings: NodeJS.Timeout | undefined;
  #silence: { timer: NodeJS.Timeout; withinMs: number } | null = null;
  #clock = { offsetMs: 0, roundTripMs: Infinity };

  constructor(
    private readonly shell: Shell,
    private readonly connection: Connection,
  ) {
    shell.stdout.on('data', (chunk: Buffer) => this.#read(chunk)).resume();
    void connection.ended.then((failure) => {
      clearInterval(this.#pings);
      this.#heard();
      for (const listener of this.#calls.values()) listener.onBroken(failure);
      this.#calls.clear();
    });
  }

  async facts(): Promise<HostFacts> {
    const { facts } = await this.hello;
    return { ...facts, platform: facts.platform === 'darwin' ? 'darwin' : 'linux' };
  }

  call(op: string, args: object, listener: CallListener): Call {
    const id = ++this.#lastCall;
    if (this.connection.signal.aborted) void this.connection.ended.then((failure) => listener.onBroken(failure));
    else this.#calls.set(id, listener);
    this.#send({ t: 'call', id, op, args });
    return { send: (header, body) => this.#send({ ...header, id }, body), forget: () => this.#calls.delete(id) };
  }

  /** Ends the connection unless the helper is heard from in time. */
  probe(withinMs: number): void {
    if (this.connection.signal.aborted) return;
    this.#send({ t: 'ping', id: 0, sent: Date.now() });
    if (this.#silence && this.#silence.withinMs <= withinMs) return;
    this.#heard();
    const timer = setTimeout(() => this.connection.fail(linkFailure('The server stopped answering.')), withinMs);
    this.#silence = { timer, withinMs };
  }

  toOurClock(serverMs: number): number {
    return serverMs + this.#clock.offsetMs;
  }

  #heard(): void {
    clearTimeout(this.#silence?.timer);
    this.#silence = null;
  }

  #send(header: Outgoing, body: Uint8Array = NO_BYTES): void {
    if (!this.connection.signal.aborted) this.shell.stdin.write(encodeFrame(header, body));
  }

  #read(chunk: Buffer): void {
    if (this.connection.signal.aborted) return;
    this.#heard();
    try {
      for (const [header, body] of this.#reader.read(chunk)) this.#take(header, body);
    } catch (error) {
      this.connection.fail(linkFailure('The server sent something unreadable.', messageOf(error)));
    }
  }

  #take(header: Incoming, body: Buffer): void {
    if (header.t === 'hello') {
      const { pingMs, pongMs } = this.connection.limits;
      this.#clock.offsetMs = Date.now() - header.at;
      this.#pings = setInterval(() => this.probe(pongMs), pingMs);
      this.#hello.resolve(header);
    } else if (header.t === 'pong') {
      // The quickest exchange says most about the two clocks.
      const roundTripMs = Date.now() - header.sent;
      if (roundTripMs > this.#clock.roundTripMs) return;
      this.#clock = { roundTripMs, offsetMs: header.sent + roundTripMs / 2 - header.at };
    } else {
      this.#calls.get(header.id)?.onFrame(header, body);
    }
  }
}
