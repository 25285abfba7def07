import { type Failure, FailureError, toFailure } from '#shared/failure';
import type { LinkStatus } from '#shared/link';
import { Listeners } from '#shared/listeners';
import { closingFailure } from '../failures';
import { Connection } from './connection';
import { Leftovers } from './leftovers';
import { type Link, openLink } from './link';
import { linkFailure } from './link-failures';
import type { Limits, RemoteOptions } from './options';
import { unlessAborted } from '../unless-aborted';

/** Keeps one link to a server up, and decides when to try again. */
export class LinkKeeper {
  status: LinkStatus = { type: 'connecting' };
  readonly statusChanged = new Listeners<LinkStatus>();
  /** Fires before the status does, so that processes are attached again by then. */
  readonly linked = new Listeners<Link>();
  readonly leftovers = new Leftovers();
  /** The pattern of the daemons that each helper and its relays leave running. */
  spared: string | null = null;
  link: Link | null = null;
  #current: { connection: Connection; link: Promise<Link> } | null = null;
  #retry: NodeJS.Timeout | undefined;
  #attempt = 0;
  #online = true;
  #closed = false;

  constructor(
    private readonly options: RemoteOptions,
    private readonly limits: Limits,
    private readonly holdsTurn: () => boolean,
  ) {}

  /** Waits for a connection that the user is waiting for too, but never through a backoff. */
  async get(signal: AbortSignal): Promise<Link> {
    signal.throwIfAborted();
    if (this.#closed) throw closingFailure();
    if (this.link) return this.link;
    if (this.status.type === 'connecting') return unlessAborted(signal, this.#connect());
    if ('failure' in this.status) throw new FailureError({ ...this.status.failure, kind: 'connection' });
    throw linkFailure('There is no network.');
  }

  connectNow(byUser: boolean): void {
    if (this.#closed) return;
    if (this.link) return this.link.probe(this.limits.probeMs);
    const { status } = this;
    if (status.type === 'lost' && !byUser && !mayPass(status.failure)) return;
    this.#attempt = 0;
    if (byUser) this.#set({ type: 'connecting' });
    else if (status.type === 'lost') this.#set({ type: 'reconnecting', attempt: 1, failure: status.failure });
    void this.#connect();
  }

  setOnline(online: boolean): void {
    if (this.#online === online) return;
    this.#online = online;
    const unused = this.status.type === 'connecting' && !this.#current;
    if (this.#closed || unused) return;
    if (online || this.link) return this.connectNow(false);
    if (this.status.type !== 'reconnecting') return;
    clearTimeout(this.#retry);
    this.#set({ type: 'offline' });
  }

  /** Takes no more calls and makes no more attempts. The link stays for the last words. */
  stop(): void {
    this.#closed = true;
    clearTimeout(this.#retry);
  }

  async close(): Promise<void> {
    this.stop();
    await this.#current?.connection.close(closingFailure());
  }

  #connect(): Promise<Link> {
    if (this.#current) return this.#current.link;
    clearTimeout(this.#retry);
    const connection = new Connection(this.options, this.limits);
    const link = this.#open(connection);
    this.#current = { connection, link };
    link.catch((error: unknown) => connection.fail(new FailureError(toFailure(error))));
    void connection.ended.then(({ failure }) => this.#onEnd(failure));
    return link;
  }

  async #open(connection: Connection): Promise<Link> {
    const link = await connection.wait(openLink(connection, this.leftovers, this.spared));
    connection.signal.throwIfAborted();
    this.link = link;
    this.#attempt = 0;
    this.linked.emit(link);
    this.#set({ type: 'connected' });
    return link;
  }

  #onEnd(failure: Failure): void {
    const wasUp = this.link !== null;
    this.link = null;
    this.#current = null;
    if (this.#closed) return;
    this.options.log('app', `No link to the server: ${failure.cause}`);
    if (!mayPass(failure)) return this.#set({ type: 'lost', failure });
    if (!this.#online) {
      // A server on this computer or on a cable needs no network, so it gets one try.
      if (wasUp) this.#retryIn(this.limits.backoffMs[0] ?? 0);
      return this.#set({ type: 'offline' });
    }
    const waitMs = this.limits.backoffMs[this.#attempt] ?? (this.holdsTurn() ? this.limits.slowRetryMs : null);
    if (waitMs === null) return this.#set({ type: 'lost', failure });
    this.#retryIn(waitMs);
    this.#set({ type: 'reconnecting', attempt: ++this.#attempt, failure });
  }

  #retryIn(waitMs: number): void {
    this.#retry = setTimeout(() => void this.#connect(), waitMs);
  }

  #set(status: LinkStatus): void {
    this.status = status;
    this.statusChanged.emit(status);
  }
}

/** Trying a refused login again could lock the account. */
function mayPass({ kind }: Failure): boolean {
  return kind === 'connection';
}
